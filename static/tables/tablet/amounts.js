// Entering an amount without the tablet's own keyboard, which would cover half of the dialog.

const cents = (text) => Math.round(Number(text) * 100) || 0;
const current = (key) => key.form.querySelector(".current");

export const short = (amount) => amount.replace(/\.00$/, "");

// The first chip or figure replaces the amount, and the rest add to it.
export function select(input) {
  if (!input) return;
  current(input)?.classList.remove("current");
  input.classList.add("current");
  input.dataset.fresh = "yes";
}

function change(key, edit) {
  const input = current(key);
  input.value = edit(input.value, input.dataset.fresh);
  input.dispatchEvent(new Event("input", { bubbles: true }));
}

export function addChip(key) {
  const chip = Number(key.dataset.chip);
  change(key, (amount, fresh) => (chip ? short((((fresh ? 0 : cents(amount)) + chip) / 100).toFixed(2)) : ""));
}

// A usual amount finishes the dialog. A key with no bet of its own is for the box that is lit.
export function pickUsual(key) {
  const { bet, of } = key.dataset;
  const input = of ? key.form.elements[of] : current(key);
  input.value = Number(bet) ? bet : "";
  key.form.requestSubmit();
}

// What is keyed is the whole amount, sign and all: 2, 5 is 25, and minus, 2, 5 is -25.
export function addFigure(key) {
  const { figure } = key.dataset;
  const input = current(key);
  const { fresh } = input.dataset;
  const [, sign, size] = input.value.match(/(-?)(.*)/);
  if (figure === "back") return change(key, () => input.value.slice(0, -1));
  if (figure === "-") {
    change(key, () => (sign && fresh !== "yes" ? size : `-${size}`));
    // The old figures stay until a new one is keyed.
    if (fresh) input.dataset.fresh = "signed";
    return;
  }
  const keyed = ((fresh ? "" : size) + figure).replace(/^\./, "0.");
  if (/^\d*(\.\d{0,2})?$/.test(keyed)) change(key, () => (fresh === "yes" ? "" : sign) + keyed);
}

// A stake that is already in the tray is no part of what moves, but is part of the bet's result.
export const lessTaken = (amount, taken) => ((cents(amount) - Number(taken)) / 100).toFixed(2);

document.addEventListener("input", ({ target }) => {
  if (!("amount" in target.dataset)) return;
  delete target.dataset.fresh;
  target.dataset.edited = "yes";
  const row = target.closest("[data-moved]");
  if (!row) return;
  // A sign is easy to miss, so it is said in words.
  const moved = cents(target.value);
  const isTaken = moved < 0 || target.name.endsWith("_taken");
  const said = `${row.getAttribute("aria-label")}: $${(Math.abs(moved) / 100).toFixed(2)} was ${isTaken ? "taken" : "paid"}`;
  target.form.querySelector(".keyed").value = moved ? said : "";
  // Commission that was not taken stayed with the player, unless the dealer says otherwise.
  const { paid } = row.elements;
  if (target.name === "commission_taken" && !paid.dataset.edited) {
    paid.value = ((cents(paid.defaultValue) + cents(target.defaultValue) - cents(target.value)) / 100).toFixed(2);
  }
  for (const input of row.elements) input.classList.toggle("differs", Number(input.value) !== Number(input.defaultValue));
});
