// The tablet's dialogs: opening them, and reading a form as a step.
import * as amounts from "./amounts.js";
import * as behind from "./behind.js";
import { press } from "./pin.js";
import * as players from "./players.js";
import { newId } from "./queue.js";
import { ask, NO_NETWORK } from "./server.js";

export const isOpen = () => document.querySelector("dialog[open]") !== null;

export const closeAll = () => document.querySelectorAll("dialog[open]").forEach((dialog) => dialog.close());

export function open(id) {
  closeAll();
  const dialog = document.getElementById(id);
  dialog.querySelector("form").reset();
  dialog.querySelector(".problem")?.replaceChildren();
  dialog.showModal();
  // Focus on a field would raise the tablet's keyboard over the chips.
  document.activeElement.blur();
  amounts.select(dialog.querySelector("[data-amount]"));
  return dialog;
}

// Opens a dialog whose step cannot wait in the queue, as the server draws it now. If it cannot,
// it gives the server's answer.
export async function openFetched(name) {
  const answer = await ask(`dialogs/${name}/`);
  if (!answer.dialog) return { error: NO_NETWORK, ...answer };
  // The dealer may have gone on to another, or tapped twice.
  if (isOpen()) return;
  document.getElementById("fetched")?.remove();
  document.body.insertAdjacentHTML("beforeend", answer.dialog);
  open("fetched").dataset.stepId = newId();
}

let seatAsOpened;

// `seats` holds the bets of every taken seat, and `names` the name for each card's stand-in.
export function openSeat(seat, seats, names) {
  const dialog = open("seat");
  const taken = seats[seat];
  const fields = dialog.querySelector("form").elements;
  document.getElementById("seat-title").textContent = `Seat ${seat}`;
  fields.seat.value = seat;
  players.show(fields.player, taken?.player, names);
  for (const input of dialog.querySelectorAll("[data-amount]")) {
    const amount = input.name === "wager" ? taken?.wager : taken?.side?.[input.name.slice("side.".length)];
    input.value = Number(amount) ? amounts.short(amount) : "";
  }
  for (const key of dialog.querySelectorAll("[data-bet]")) {
    const standing = Number(fields[key.dataset.of ?? "wager"].value);
    key.classList.toggle("standing", Boolean(taken) && standing === Number(key.dataset.bet));
  }
  if (fields.prepaid) fields.prepaid.checked = Boolean(taken?.prepaid);
  behind.fill(dialog.querySelector("form"), names, taken?.behind);
  for (const key of dialog.querySelectorAll("[data-to]")) key.hidden = key.dataset.to in seats;
  for (const key of dialog.querySelectorAll("[data-beside]")) {
    key.hidden = !(key.dataset.beside in seats) || Math.abs(key.dataset.beside - seat) !== 1;
  }
  dialog.querySelector("[data-for=taken]").hidden = !taken;
  const whose = dialog.querySelector("[data-for=empty]");
  if (whose) whose.hidden = Boolean(taken) || !whose.querySelector("[data-beside]:not([hidden])");
  seatAsOpened = read(dialog.querySelector("form"));
}

export const seatChanged = (form) => JSON.stringify(read(form)) !== JSON.stringify(seatAsOpened);

// The seat's dialog as a step, or null once it has said why it cannot be one.
export function readSeat(form) {
  if (!form.reportValidity()) return null;
  const data = read(form);
  // Unless they were changed here, the wagers behind stand as the server has them.
  if (JSON.stringify(data.behind) === JSON.stringify(seatAsOpened.behind)) delete data.behind;
  if (Number(data.wager)) return data;
  // A seat that sits out takes its standing side bets off too.
  const added = Object.entries(data.side ?? {}).some(([name, bet]) => Number(bet) && bet !== seatAsOpened.side[name]);
  if (!added && !data.behind?.length) return { ...data, side: {}, behind: [] };
  form.querySelector(".problem").textContent = `A ${added ? "side bet" : "bet behind"} needs a main wager.`;
  return null;
}

// A field named `side.fortune` becomes {side: {fortune}}. Amounts stay text, for the server to read.
function readFields(inputs) {
  const data = {};
  for (const input of inputs) {
    if (input.closest("[hidden]") || (/radio|checkbox/.test(input.type) && !input.checked)) continue;
    let value = players.valueOf(input) || ("amount" in input.dataset ? "0" : "");
    if (!value) continue;
    if (input.dataset.taken) value = amounts.lessTaken(value, input.dataset.taken);
    const [name, inner] = input.name.split(".");
    const owner = inner ? (data[name] ??= {}) : data;
    owner[inner ?? name] = input.type === "checkbox" ? true : "number" in input.dataset ? Number(value) : value;
  }
  return data;
}

export function read(form) {
  const data = readFields(form.querySelectorAll("[name]:not([data-moved] *)"));
  if (!data.approval?.pin) delete data.approval;
  if (form.querySelector("[data-behind]")) data.behind = behind.read(form);
  // A seat that was paid otherwise is sent whole, so that what is booked is what the dealer saw.
  const rows = Array.from(form.querySelectorAll("[data-moved]:has(.differs)"));
  const whose = ({ moved, place }) => ({ seat: Number(moved), ...(place && { behind: Number(place) }) });
  if (rows.length) data.moved = rows.map((row) => ({ ...whose(row.dataset), ...readFields(row.elements) }));
  return data;
}

// Says why a dialog's step was refused, and keeps all that was entered but the PIN.
export function refuse(form, answer) {
  form.querySelector(".problem").textContent = answer.error ?? NO_NETWORK;
  const approval = form.querySelector(".approval");
  if (approval) press(approval, "clear");
  if (approval && answer.status === 403) approval.hidden = false;
  // With no answer the step may have been taken, so another try must be the same step.
  if (answer.screen) form.closest("dialog").dataset.stepId = newId();
}
