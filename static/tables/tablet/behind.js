// The wagers behind a seat, and the backers behind a banker, as a dialog holds them.
import { select, short } from "./amounts.js";
import * as players from "./players.js";

const slots = (form, kind = "") => Array.from(form.querySelectorAll(kind ? `[data-behind=${kind}]` : "[data-behind]"));

// In the order that they are met. A slot with no amount is empty.
export function read(form) {
  return slots(form)
    .filter((slot) => Number(slot.querySelector("[data-amount]").value))
    .map((slot) => {
      const said = Array.from(slot.querySelectorAll("[data-field]"), (input) => [
        input.dataset.field,
        input.type === "checkbox" ? input.checked : players.valueOf(input),
      ]);
      return Object.fromEntries([...said, ["tip", slot.dataset.behind === "tip"]].filter(([, value]) => value));
    });
}

export function fill(form, names, wagers = []) {
  for (const input of form.querySelectorAll("[data-field=player]")) players.show(input, "", names);
  const free = { wager: slots(form, "wager"), tip: slots(form, "tip") };
  for (const wager of wagers) {
    for (const input of free[wager.tip ? "tip" : "wager"].shift()?.querySelectorAll("[data-field]") ?? []) {
      const value = wager[input.dataset.field];
      if (input.type === "checkbox") input.checked = Boolean(value);
      else if ("amount" in input.dataset) input.value = short(value);
      else players.show(input, value, names);
    }
  }
  showTip(form, wagers.some(({ tip }) => tip));
}

// Where the table has no backline, the dealer's bet is out of sight until it is asked for.
function showTip(form, shown) {
  const key = form.querySelector("[data-add-tip]");
  if (!key) return;
  key.hidden = shown;
  slots(form, "tip")[0].hidden = !shown;
}

document.addEventListener("click", ({ target }) => {
  const form = target.closest("[data-add-tip]")?.form;
  if (!form) return;
  showTip(form, true);
  select(form.querySelector("[data-behind=tip] [data-amount]"));
});
