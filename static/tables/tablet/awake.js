// Keeps the screen on while the table's page is on view. The browser lets go when the page is
// hidden, refuses on a low battery, and has no wake lock over plain HTTP.

let lock = null;

async function stayAwake() {
  if (lock || document.hidden || !navigator.wakeLock) return;
  lock = navigator.wakeLock.request("screen");
  try {
    (await lock).addEventListener("release", () => (lock = null));
  } catch {
    lock = null;
  }
}

document.addEventListener("visibilitychange", stayAwake);
// Safari grants it only after a tap.
document.addEventListener("click", stayAwake);
stayAwake();
