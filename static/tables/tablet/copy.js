// Keeps a copy of this page with its latest screen, for worker.js to show when a reload cannot
// reach the server. Browsers allow that only over TLS or on loopback.

const CACHE = "tablet";

// When the screen in this page was the latest, if the page is such a copy.
export const copiedAt = document.body.dataset.copiedAt && new Date(document.body.dataset.copiedAt);

let opening;
let latest;

export async function keep(screen) {
  if (!navigator.serviceWorker) return;
  latest = screen;
  // With no network or no room, there is no copy, and the next screen tries again.
  opening ??= open().catch(() => (opening = null));
  const copy = await opening;
  if (copy) await write(copy).catch(() => {});
}

// The cache is opened once, so that nothing is added to it after a sign-out has deleted it.
async function open() {
  const cache = await caches.open(CACHE);
  if (!copiedAt) {
    // First, because a browser that doubts the certificate refuses this every time.
    await navigator.serviceWorker.register(document.body.dataset.worker, { scope: "/" });
    await cache.addAll(await assets());
  }
  const response = await (copiedAt ? cache.match(location.pathname) : fetch(location.pathname, { redirect: "error" }));
  if (!response.ok) throw new Error(response.statusText);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const headers = new Headers(response.headers);
  for (const name of ["Content-Length", "Content-Encoding"]) headers.delete(name);
  return { cache, page, headers };
}

async function assets() {
  if (document.readyState !== "complete") await new Promise((loaded) => addEventListener("load", loaded));
  const paths = performance.getEntriesByType("resource").map(({ name }) => new URL(name).pathname);
  return new Set(paths.filter((path) => path.startsWith("/static/")));
}

function write({ cache, page, headers }) {
  const now = new Date();
  page.getElementById("screen").outerHTML = latest;
  // By the time that the copy is shown, another tablet may have paid these.
  for (const amount of page.querySelectorAll("[data-payout]")) amount.remove();
  // With no mark, its first poll that is answered brings a whole screen.
  page.getElementById("screen").setAttribute("hx-get", "poll/");
  page.body.dataset.copiedAt = now.toISOString();
  headers.set("Date", now.toUTCString());
  return cache.put(location.pathname, new Response(`<!doctype html>${page.documentElement.outerHTML}`, { headers }));
}
