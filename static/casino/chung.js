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
