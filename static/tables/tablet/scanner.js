// A card reader types like a keyboard. In a dialog, what it types goes to the player's field, with
// no tap on the field first, which would raise the tablet's own keyboard.

document.addEventListener("keydown", (event) => {
  const dialog = document.querySelector("dialog[open]");
  const field = dialog?.querySelector("[name=player]");
  if (!field?.offsetParent || dialog.querySelector(".pin-pad")?.offsetParent) return;
  if (event.target === field) {
    // It ends with Enter, which would send the form before it has its amount.
    if (event.key !== "Enter") return;
    event.preventDefault();
    field.blur();
  } else if (/^\w$/.test(event.key) && !event.ctrlKey && !event.metaKey && !event.target.matches("input:not([type=radio])")) {
    field.focus();
    field.select();
  }
});
