// htmx says nothing when a request fails. This shows the cause until that request succeeds.

const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 15_000;

const notice = document.querySelector("#failure");
// By the element that asked, its latest failure: { cause, waitMs }.
const failures = new Map();

function causeOf(xhr) {
  if (!xhr.status) return "The server cannot be reached. Check the network.";
  // Each of our refusals is a page with its reason in a panel. A proxy's is not.
  const page = new DOMParser().parseFromString(xhr.responseText, "text/html");
  return page.querySelector("main .panel p")?.textContent ?? `The server answered with error ${xhr.status}.`;
}

function draw() {
  for (const source of failures.keys()) if (!source.isConnected) failures.delete(source);
  const causes = new Set([...failures.values()].map((failure) => failure.cause));
  const text = [...causes].join(" ");
  // A screen reader would say it again at every poll.
  if (notice.firstElementChild.textContent !== text) notice.firstElementChild.textContent = text;
  notice.hidden = !text;
}

function failed({ detail: { xhr, requestConfig } }) {
  const { elt: source, verb, path } = requestConfig;
  const waitMs = Math.min(failures.get(source)?.waitMs * 2 || FIRST_RETRY_MS, LONGEST_RETRY_MS);
  failures.set(source, { cause: causeOf(xhr), waitMs });
  draw();
  // A `load` trigger fires once, and a job's progress is a chain of them.
  if (verb === "get" && source.getAttribute("hx-trigger")?.startsWith("load")) {
    setTimeout(() => source.isConnected && htmx.ajax(verb, path, { source }).catch(() => {}), waitMs);
  }
}

for (const name of ["htmx:responseError", "htmx:sendError"]) document.addEventListener(name, failed);

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.successful) failures.delete(detail.requestConfig.elt);
  draw();
});

notice.querySelector("button").addEventListener("click", () => {
  failures.clear();
  draw();
});
