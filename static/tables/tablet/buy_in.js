// The buy-in dialog. It is drawn with the page, so cash can be recorded with the network down.
import * as dialogs from "./dialogs.js";
import { newId } from "./queue.js";

const dialog = document.getElementById("buy-in");
const form = dialog.querySelector("form");
const part = (selector) => dialog.querySelector(selector);
let seated = {};

export const needsPin = (sent) => sent === form && form.elements.kind.value === "marker";

// `seats` holds the bets of every taken seat.
export function open(seats) {
  seated = seats;
  dialogs.open("buy-in").dataset.stepId = newId();
  for (const input of form.elements.seat) {
    const name = document.querySelector(`[data-seat="${input.value}"] .head span`).textContent;
    input.nextElementSibling.textContent = input.value in seats ? name || "Guest" : "New player";
  }
  showParts();
}

// One of the usual amounts is recorded at once.
export function pick(key) {
  form.elements.amount.value = key.dataset.buy;
  if (!needsPin(form)) form.requestSubmit();
}

// What it would record, in words; or null once it has said what is lacking.
export function describe() {
  const { seat, amount, kind } = form.elements;
  const lacking = (!seat.value && "Tap the player's seat.") || (!Number(amount.value) && "Give the amount.");
  part(".problem").textContent = lacking || "";
  return lacking ? null : `Seat ${seat.value}: $${Number(amount.value).toLocaleString("en-US")} ${kind.value}.`;
}

function showParts() {
  const { value: seat } = form.elements.seat;
  part(".walk-up").hidden = !seat || seat in seated;
  part(".approval").hidden = !needsPin(form);
}

form.addEventListener("change", showParts);
