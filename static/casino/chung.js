// The content security policy allows no inline handlers, so pages ask for these by attribute.
document.addEventListener("click", (event) => {
  if (event.target.closest("[data-print]")) window.print();
});
