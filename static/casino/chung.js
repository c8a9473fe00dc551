// The content security policy allows no inline handlers, so pages ask for these by attribute.
document.addEventListener("click", (event) => {
  if (event.target.closest("[data-print]")) window.print();
});

// Wires an element now, and again whenever htmx draws it anew. `htmx.onLoad` first runs from a
// timer, after the page is on view, and a tap before then would be lost.
function whenDrawn(selector, wire) {
  const within = (drawn) => drawn.querySelectorAll(selector).forEach(wire);
  within(document);
  document.addEventListener("htmx:afterSettle", ({ target }) => within(target));
}

// A double click sends a form once. htmx forms prevent the default, and look after themselves.
const DOUBLE_CLICK_MS = 1000;
const sentAt = new WeakMap();
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.getAttribute("method") !== "post") return;
  if (event.timeStamp - sentAt.get(form) < DOUBLE_CLICK_MS) event.preventDefault();
  else sentAt.set(form, event.timeStamp);
});

// Some browsers keep a page in memory for Back whatever its headers say, even past a sign-out.
window.addEventListener("pageshow", (event) => {
  if (!event.persisted) return;
  document.body.hidden = true;
  location.reload();
});
