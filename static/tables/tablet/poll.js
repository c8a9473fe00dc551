// htmx polls for what others have done, but only while this tablet has nothing in hand.
import { read } from "./server.js";

// Each step's answer is a fresh screen, so there is no need to ask again straight after one.
const FRESH_MS = 2000;

const isPoll = (event) => event.detail.requestConfig.verb === "get";

// `listener` hears `polled(screen)` and `callLost(cause)`.
export function poll(queue, listener) {
  let askedAtVersion;

  document.addEventListener("htmx:beforeRequest", (event) => {
    if (!isPoll(event)) return;
    const fresh = performance.now() - queue.answeredAt < FRESH_MS;
    const wanted = queue.down || event.detail.requestConfig.triggeringEvent?.type === "catch-up";
    if (!queue.idle || (fresh && !wanted)) return event.preventDefault();
    askedAtVersion = queue.version;
  });

  document.addEventListener("htmx:beforeSwap", (event) => {
    const { xhr } = event.detail;
    const { status, error, signedOut } = read(xhr.status, xhr.getResponseHeader("Content-Type"), xhr.responseText);
    event.detail.shouldSwap = false;
    if (signedOut) return queue.goToSignIn();
    if (!isPoll(event)) return status >= 400 && listener.callLost(error);
    if (queue.sending) return;
    queue.setDown(status >= 400, error);
    // A step taken since the question was asked has brought a newer screen than this one.
    if (status === 200 && queue.idle && askedAtVersion === queue.version) listener.polled(xhr.responseText);
  });

  for (const name of ["htmx:sendError", "htmx:timeout"]) {
    document.addEventListener(name, (event) => {
      queue.setDown(true);
      if (!isPoll(event)) listener.callLost("the network is down.");
    });
  }
}
