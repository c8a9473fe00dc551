// The on-screen PIN pad, so that the tablet's own keyboard never covers the page.
document.addEventListener("click", (event) => {
  const key = event.target.closest("[data-digit]");
  if (!key) return;
  const input = key.closest(".pin-pad").querySelector("input");
  const { digit } = key.dataset;
  if (digit === "clear") input.value = "";
  else if (digit === "back") input.value = input.value.slice(0, -1);
  else input.value = (input.value + digit).slice(0, input.maxLength);
});
