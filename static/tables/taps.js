// One tap's effect from a double tap. The second half is dropped wherever it would mean something
// new: on the next seat's key, or on another key that has taken the first one's place.

const DOUBLE_TAP_MS = 350;
const SAME_PLACE_PX = 16;
// A tap may have opened this page, so the last one is kept across pages.
const STORED_AS = "last-tap";

const meaningOf = (key) => JSON.stringify([key.textContent, key.getAttribute("aria-pressed"), key.dataset.data]);

// `sceneOf(key)` says what else gives a key its meaning, or is null for a key that needs no guard.
export function dropBounces(sceneOf) {
  let lastKey;

  function check(event) {
    // A keyboard does not bounce, and a label passes its own tap on to its input.
    if (!event.detail || lastKey?.control === event.target) return;
    const key = event.target.closest("button, a, label") ?? event.target;
    const { clientX: x, clientY: y } = event;
    const tap = { at: performance.timeOrigin + event.timeStamp, x, y, scene: sceneOf(key), meaning: meaningOf(key) };
    const last = JSON.parse(sessionStorage.getItem(STORED_AS));
    const quick = last && Math.abs(tap.at - last.at) < DOUBLE_TAP_MS && Math.hypot(x - last.x, y - last.y) < SAME_PLACE_PX;
    const isNeighbour = lastKey?.isConnected && lastKey !== key;
    if (quick && tap.scene !== null && (tap.scene !== last.scene || (tap.meaning !== last.meaning && !isNeighbour))) {
      event.preventDefault();
      event.stopImmediatePropagation();
      return;
    }
    lastKey = key;
    sessionStorage.setItem(STORED_AS, JSON.stringify(tap));
  }

  document.addEventListener("click", check, true);
}
