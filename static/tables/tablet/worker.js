// The service worker. It has one job: when the table's page is reloaded and the server cannot be
// reached, show the copy that copy.js keeps. Every other request goes to the network untouched.

const CACHE = "tablet";
const TABLE_PAGE = /\/tablet\/tables\/[\w-]+\/$/;
const PATIENCE_MS = 5000;
const SHIFT_MS = 8 * 60 * 60 * 1000;

// Pages that came from the copy. They get its scripts and styles too, which are of their release.
const copies = new Set();

self.addEventListener("install", () => self.skipWaiting());

self.addEventListener("fetch", (event) => {
  const { request } = event;
  const path = new URL(request.url).pathname;
  if (request.mode !== "navigate") {
    if (copies.has(event.clientId) && path.startsWith("/static/")) event.respondWith(asset(request));
  } else if (request.method === "POST") {
    // Signing out and signing in are forms, whichever page they are on.
    event.waitUntil(caches.delete(CACHE));
  } else if (TABLE_PAGE.test(path)) {
    event.respondWith(page(event));
  }
});

const kept = (request) => caches.match(request, { cacheName: CACHE, ignoreVary: true });

const asset = async (request) => (await kept(request)) ?? fetch(request);

async function page({ request, resultingClientId }) {
  const copy = await kept(request);
  if (!copy || Date.now() - Date.parse(copy.headers.get("Date")) > SHIFT_MS) return fetch(request);
  const silence = new Promise((giveUp) => setTimeout(giveUp, PATIENCE_MS));
  const answer = await Promise.race([fetch(request).catch(() => null), silence]);
  // A proxy answers 502 for a server that is down.
  if (!answer || answer.status >= 500) {
    copies.add(resultingClientId);
    return copy;
  }
  // The server has turned this dealer away.
  if (!answer.ok) await caches.delete(CACHE);
  return answer;
}
