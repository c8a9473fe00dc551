// The tablet's dialogs: opening them, and reading a form as a step.
import * as amounts from "./amounts.js";
import { newId, TIMEOUT_MS } from "./queue.js";

export const NO_NETWORK = "This needs the network, which is down.";

export const isOpen = () => document.querySelector("dialog[open]") !== null;

export const closeAll = () => document.querySelectorAll("dialog[open]").forEach((dialog) => dialog.close());

export function open(id) {
  closeAll();
  const dialog = document.getElementById(id);
  dialog.querySelector("form").reset();
  dialog.showModal();
  // Focus on a field would raise the tablet's keyboard over the chips.
  document.activeElement.blur();
  amounts.select(dialog.querySelector("[data-amount]"));
  return dialog;
}

// Opens a dialog whose step cannot wait in the queue, as the server draws it now. Gives any error.
export async function openFetched(name) {
  const { dialog, error } = await fetch(`dialogs/${name}/`, {
    headers: { Accept: "application/json" },
    signal: AbortSignal.timeout(TIMEOUT_MS),
  })
    .then((response) => response.json())
    .catch(() => ({ error: NO_NETWORK }));
  // The dealer may have gone on to another, or tapped twice.
  if (error || isOpen()) return error;
  document.getElementById("fetched")?.remove();
  document.body.insertAdjacentHTML("beforeend", dialog);
  open("fetched").dataset.stepId = newId();
}

// `seats` holds the bets of every taken seat.
export function openSeat(seat, seats) {
  const dialog = open("seat");
  const taken = seats[seat];
  const fields = dialog.querySelector("form").elements;
  document.getElementById("seat-title").textContent = `Seat ${seat}`;
  fields.seat.value = seat;
  fields.player.value = taken?.player ?? "";
  for (const input of dialog.querySelectorAll("[data-amount]")) {
    const amount = input.name === "wager" ? taken?.wager : taken?.side?.[input.name.slice("side.".length)];
    input.value = Number(amount) ? amounts.short(amount) : "";
  }
  for (const key of dialog.querySelectorAll("[data-to]")) key.hidden = key.dataset.to in seats;
  for (const key of dialog.querySelectorAll("[data-beside]")) {
    key.hidden = !(key.dataset.beside in seats) || Math.abs(key.dataset.beside - seat) !== 1;
  }
  dialog.querySelector("[data-for=taken]").hidden = !taken;
  const whose = dialog.querySelector("[data-for=empty]");
  if (whose) whose.hidden = Boolean(taken) || !whose.querySelector("[data-beside]:not([hidden])");
}

// A field named `side.fortune` becomes {side: {fortune}}. Amounts stay text, for the server to read.
function readFields(inputs) {
  const data = {};
  for (const input of inputs) {
    if (input.closest("[hidden]") || (/radio|checkbox/.test(input.type) && !input.checked)) continue;
    const value = input.value.trim() || ("amount" in input.dataset ? "0" : "");
    if (!value) continue;
    const [name, inner] = input.name.split(".");
    const owner = inner ? (data[name] ??= {}) : data;
    owner[inner ?? name] = input.type === "checkbox" ? true : "number" in input.dataset ? Number(value) : value;
  }
  return data;
}

export function read(form) {
  const data = readFields(form.querySelectorAll("[name]:not([data-moved] *)"));
  if (!data.approval?.pin) delete data.approval;
  // A seat that was paid otherwise is sent whole, so that what is booked is what the dealer saw.
  const rows = Array.from(form.querySelectorAll("[data-moved]:has(.differs)"));
  if (rows.length) data.moved = rows.map((row) => ({ seat: Number(row.dataset.moved), ...readFields(row.elements) }));
  return data;
}

// Says why a dialog's step was refused, and keeps all that was entered but the PIN.
export function refuse(form, answer) {
  form.querySelector(".problem").textContent = answer?.error ?? NO_NETWORK;
  const approval = form.querySelector(".approval");
  if (approval) approval.querySelector("input").value = "";
  if (approval && answer?.status === 403) approval.hidden = false;
  // With no answer the step may have been taken, so another try must be the same step.
  if (answer) form.closest("dialog").dataset.stepId = newId();
}
