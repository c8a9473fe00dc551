// The tablet's dialogs: opening them, stacking chips into an amount, and reading a form as a step.
import { newId } from "./queue.js";

export function open(id) {
  closeAll();
  const dialog = document.getElementById(id);
  dialog.querySelector("form").reset();
  dialog.querySelector(".problem")?.replaceChildren();
  dialog.dataset.stepId = newId();
  dialog.showModal();
  // Focus on a field would raise the tablet's keyboard over the chips.
  document.activeElement.blur();
  stackInto(dialog.querySelector("[data-amount]"));
  return dialog;
}

export const isOpen = () => document.querySelector("dialog[open]") !== null;

export const closeAll = () => document.querySelectorAll("dialog[open]").forEach((dialog) => dialog.close());

export function openSeat(seat, taken) {
  const dialog = open("seat");
  const fields = dialog.querySelector("form").elements;
  document.getElementById("seat-title").textContent = `Seat ${seat}`;
  fields.seat.value = seat;
  fields.player.value = taken?.player ?? "";
  for (const input of dialog.querySelectorAll("[data-amount]")) {
    const amount = input.name === "wager" ? taken?.wager : taken?.side?.[input.name.slice("side.".length)];
    input.value = Number(amount) ? amount.replace(/\.00$/, "") : "";
  }
  const neighbours = Array.from(dialog.querySelectorAll("[data-beside]"));
  for (const label of neighbours) label.hidden = Math.abs(label.dataset.beside - seat) !== 1;
  dialog.querySelector("[data-for=taken]").hidden = !taken;
  const whose = dialog.querySelector("[data-for=empty]");
  if (whose) whose.hidden = Boolean(taken) || neighbours.every((label) => label.hidden);
}

// The first chip replaces the amount, and the rest add to it, as the stack on the felt is counted.
export function stackInto(input) {
  if (!input) return;
  input.form.querySelector(".stacking")?.classList.remove("stacking");
  input.classList.add("stacking");
  input.dataset.fresh = "yes";
}

export function addChip(button) {
  const input = button.form.querySelector(".stacking");
  const chip = Number(button.dataset.chip);
  const standing = input.dataset.fresh || !chip ? 0 : Math.round(Number(input.value) * 100) || 0;
  delete input.dataset.fresh;
  input.value = chip ? ((standing + chip) / 100).toFixed(2).replace(/\.00$/, "") : "";
}

// A field named `side.fortune` becomes {side: {fortune}}. Amounts stay text, for the server to read.
export function read(form) {
  const data = {};
  const moved = new Map();
  for (const input of form.querySelectorAll("[name]")) {
    if (input.closest("[hidden]") || (/radio|checkbox/.test(input.type) && !input.checked)) continue;
    const value = input.value.trim() || ("amount" in input.dataset ? "0" : "");
    const row = input.closest("[data-moved]");
    if (!value || (row && Number(value) === Number(input.defaultValue))) continue;
    if (row && !moved.has(row)) moved.set(row, { seat: Number(row.dataset.moved) });
    let owner = row ? moved.get(row) : data;
    const [name, inner] = input.name.split(".");
    if (inner) owner = owner[name] ??= {};
    owner[inner ?? name] = input.type === "checkbox" ? true : "number" in input.dataset ? Number(value) : value;
  }
  if (moved.size) data.moved = Array.from(moved.values());
  if (!data.approval?.pin) delete data.approval;
  return data;
}

// Says why a dialog's step was refused, and keeps all that was entered but the PIN.
export function refuse(form, answer) {
  form.querySelector(".problem").textContent = answer?.error ?? "This needs the network, which is down.";
  const approval = form.querySelector(".approval");
  if (approval) approval.querySelector("input").value = "";
  if (approval && answer?.status === 403) approval.hidden = false;
  // With no answer the step may have been taken, so another try must be the same step.
  if (answer) form.closest("dialog").dataset.stepId = newId();
}
