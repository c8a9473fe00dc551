// Shows a view (see view.js) on the page, over the server's last screen.
import { short } from "./amounts.js";
import { paintProposal } from "./paint_proposal.js";
import * as reader from "./reader.js";

const TOAST_MS = 7000;
const all = (selector) => document.querySelectorAll(selector);

export function paint(view, state, queue, pad, proposal, faces) {
  const { body } = document;
  body.dataset.mode = view.mode;
  body.dataset.busy = view.steps.length > 0 || queue.unsent > 0;
  if (view.mode === "proposal") paintProposal(proposal, view, state);
  else if (view.target) pad.draw(view.target, view.used, state.decks);
  body.classList.toggle("reading", reader.isBusy());
  for (const key of all("[data-read]")) key.disabled = !view.mayRead || reader.isBusy();
  document.getElementById("undo").disabled = !(view.mayUndo || pad.cards.length || faces.length || proposal.isOpen);
  const rolled = document.getElementById("faces");
  rolled?.classList.toggle("rolling", faces.length > 0);
  rolled?.replaceChildren(faces.join(" · ") || "or three faces");
  // These keys answer one question, and go dark until the server has asked the next.
  for (const key of all("[data-once]")) key.disabled = view.steps.some((step) => step.kind === key.dataset.step);
  for (const part of all("[data-paper]")) part.hidden = part.dataset.paper !== view.paper;
  document.getElementById("set-aside").hidden = !queue.stuck;
  for (const number of all("[data-round]")) number.textContent = state.round;
  paintSeats(view, state);
  paintCalls(view.steps);
  paintNetwork(queue, state);
}

function paintSeats(view, state) {
  for (const tile of all("[data-seat]")) {
    const seat = Number(tile.dataset.seat);
    const changed = view.seats[seat] !== state.seats[seat];
    tile.classList.toggle("entering", view.mode === "pad" && view.target?.seat === seat);
    tile.classList.toggle("queued", changed);
    const chip = tile.querySelector(".chip");
    chip.dataset.sent ??= chip.textContent;
    const wager = view.seats[seat]?.wager;
    chip.textContent = !changed ? chip.dataset.sent : Number(wager) ? `$${short(wager)}` : "—";
  }
}

function paintCalls(steps) {
  for (const key of all("[data-step=declare]")) {
    const { seat, outcome } = JSON.parse(key.dataset.data);
    const called = steps.findLast(({ kind, data }) => kind === "declare" && data.seat === seat);
    key.dataset.sent ??= key.getAttribute("aria-pressed");
    key.setAttribute("aria-pressed", called ? called.data.outcome === outcome : key.dataset.sent);
  }
}

function paintNetwork(queue, { copiedAt }) {
  const count = queue.steps.length;
  const sign = document.getElementById("unsent");
  const away = queue.down || copiedAt;
  sign.hidden = !away && !queue.unsaved;
  sign.textContent = [
    away && (queue.trouble.replace(/\.$/, "") || "No network"),
    queue.unsaved && "This tablet cannot store its steps: do not reload",
    copiedAt && `the table as at ${copiedAt.toLocaleTimeString([], { timeStyle: "short" })}`,
    count ? `${count} step${count > 1 ? "s" : ""} unsent` : "nothing unsent",
  ]
    .filter(Boolean)
    .join(" · ");
  let cause = queue.trouble ? "server" : "network";
  if (queue.stuck) cause = "step";
  else if (!away) cause = "none";
  for (const part of all("[data-cause]")) part.hidden = part.dataset.cause !== cause;
}

let toastTimer;

// With no message, it takes down the last one.
export function toast(message, tone = "") {
  const box = document.getElementById("toast");
  Object.assign(box, { textContent: message, hidden: !message, className: `toast ${tone}` });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (box.hidden = true), TOAST_MS);
}
