// Says that a file is too large before it is sent. The server holds the same limit.
document.addEventListener("change", ({ target }) => {
  const limit = Number(target.dataset.maxBytes);
  if (!limit) return;
  const over = target.files[0]?.size > limit;
  target.setCustomValidity(over ? `The file is over the limit of ${limit / 2 ** 20} MB: split it in parts.` : "");
  target.reportValidity();
});
