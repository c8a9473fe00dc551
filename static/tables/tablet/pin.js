// The on-screen PIN pad, so that the tablet's own keyboard never covers the page.

const LONGEST = 8;

export function press(pad, key) {
  const input = pad.querySelector("input");
  if (key === "clear") input.value = "";
  else if (key === "back") input.value = input.value.slice(0, -1);
  else input.value = (input.value + key).slice(0, LONGEST);
  pad.querySelector("output").value = "•".repeat(input.value.length);
}

document.addEventListener("click", (event) => {
  const key = event.target.closest("[data-digit]");
  if (key) press(key.closest(".pin-pad"), key.dataset.digit);
});

document.addEventListener("keydown", (event) => {
  const pad = Array.from(document.querySelectorAll(".pin-pad")).find((each) => each.offsetParent);
  if (!pad || event.target.matches("input:not([type=radio], [type=checkbox])")) return;
  if (!/^(\d|Backspace)$/.test(event.key)) return;
  event.preventDefault();
  press(pad, event.key === "Backspace" ? "back" : event.key);
  pad.closest("form").querySelector(".go").focus(); // so that Enter sends it
});

// A PIN that was keyed and not sent does not stay in the page.
document.addEventListener("close", ({ target }) => target.querySelectorAll(".pin-pad").forEach((pad) => press(pad, "clear")), true);
