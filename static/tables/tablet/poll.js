// htmx polls for what others have done, but only while this tablet has nothing in hand.

// Each step's answer is a fresh screen, so a tablet that is dealing has little need to poll.
const DEALING_MS = 60_000;
const DEALING_POLL_MS = 10_000;

const isPoll = (event) => event.detail.requestConfig.verb === "get";

// `listener` hears `polled(screen)` and `callLost()`.
export function poll(queue, listener) {
  let asked = { at: 0 };

  document.addEventListener("htmx:beforeRequest", (event) => {
    if (!isPoll(event)) return;
    const now = performance.now();
    const dealing = now - queue.answeredAt < DEALING_MS && now - Math.max(queue.answeredAt, asked.at) < DEALING_POLL_MS;
    const wanted = queue.down || event.detail.requestConfig.triggeringEvent?.type === "catch-up";
    if (!queue.idle || (dealing && !wanted)) return event.preventDefault();
    asked = { at: now, version: queue.version };
  });

  document.addEventListener("htmx:beforeSwap", (event) => {
    const { status, responseText } = event.detail.xhr;
    event.detail.shouldSwap = false;
    if (status === 401 || status === 403) return location.reload();
    if (!isPoll(event)) return status >= 500 && listener.callLost();
    if (queue.sending) return;
    queue.setDown(status >= 500);
    // A step taken since the question was asked has brought a newer screen than this one.
    if (status === 200 && queue.idle && asked.version === queue.version) listener.polled(responseText);
  });

  for (const name of ["htmx:sendError", "htmx:timeout"]) {
    document.addEventListener(name, (event) => {
      queue.setDown(true);
      if (!isPoll(event)) listener.callLost();
    });
  }
}
