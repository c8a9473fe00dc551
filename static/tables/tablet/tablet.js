// Turns taps into steps. Each is queued and echoed at once; the server's screen follows.
import * as dialogs from "./dialogs.js";
import { Pad } from "./pad.js";
import "./pin.js";
import { Queue } from "./queue.js";
import { paint, project } from "./view.js";

const DOUBLE_TAP_MS = 350;
const TOAST_MS = 7000;
// Each step's answer is a fresh screen, so a tablet that is dealing has little need to poll.
const DEALING_MS = 60_000;
const DEALING_POLL_MS = 10_000;

const { url } = document.body.dataset;
const readState = () => JSON.parse(document.getElementById("state").textContent);

let state = readState();
let view;
let taken = []; // steps that the server has taken, and the screen does not show yet
let nextScreen = null;
let fingerDown = false;
let lastTap = {};
let faces = [];
let toastTimer;
let steppedAt = -Infinity;

const pad = new Pad(url, state.round);
const queue = new Queue(url, state.version, {
  changed: refresh,
  refused: toast,
  answered(screen, step) {
    steppedAt = performance.now();
    nextScreen = screen;
    if (step) taken.push(step);
    else {
      taken = [];
      showNextScreen();
    }
    refresh();
  },
});

function refresh() {
  // A screen that changed under a finger would lose its tap, and one behind a dialog would close it.
  if (!queue.steps.length && !fingerDown && !dialogs.isOpen()) showNextScreen();
  view = project(state, [...taken, ...queue.steps], pad, queue.gone);
  const { target } = view;
  if (!view.steps.length && pad.seat !== null && pad.seat !== target?.seat && !queue.down) pad.clear();
  if (target && pad.cards.length >= target.count) {
    const [hand, ahead] = [pad.cards.slice(0, target.count), pad.cards.slice(target.count)];
    pad.cards = hand;
    const data = pad.step(target);
    pad.clear();
    pad.cards = ahead;
    return enter(target.kind, data);
  }
  pad.save();
  paint(view, state, queue, pad, faces);
}

function showNextScreen() {
  if (!nextScreen) return;
  const screen = nextScreen;
  nextScreen = null;
  taken = [];
  htmx.swap("#screen", screen, { swapStyle: "outerHTML", settleDelay: 0 });
  adoptScreen();
}

function adoptScreen() {
  const before = state;
  state = readState();
  queue.version = state.version;
  if (state.round !== before.round || state.stage !== before.stage) faces = [];
  if (state.rules !== before.rules) location.reload(); // the pad itself may differ
  if (state.round !== before.round) pad.clear();
  pad.round = state.round;
}

function enter(kind, data = {}) {
  if (kind === "dice") faces = [];
  queue.add(kind, data, state.round);
  refresh();
}

function toast(message) {
  const box = document.getElementById("toast");
  box.textContent = message;
  box.hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (box.hidden = true), TOAST_MS);
}

function addCard(card) {
  if (view.mode !== "pad") return;
  if (!Pad.isFree(card)) return toast(`${card} is already on the table.`);
  pad.cards.push(card);
  // Until the server has had the dice, whose cards these are is only a guess.
  if (view.target && state.stage === "cards") pad.seat = view.target.seat;
  refresh();
}

// Undoing a hand puts all but its last card back on the pad: a slip of the finger costs two taps.
function undo() {
  if (faces.length) faces.pop();
  else if (pad.cards.length) pad.cards.pop();
  else if (pad.picked) pad.clear();
  else if (view.mayUndo) {
    const hand = view.lastHand;
    queue.add("undo", {}, state.round);
    pad.clear();
    if (hand) Object.assign(pad, hand, { cards: hand.cards.slice(0, -1) });
  }
  refresh();
}

function pickSeat(seat) {
  if (view.closed) return;
  if (view.mode === "bets" && state.stage === "bets") return dialogs.openSeat(seat, view.seats[seat]);
  // Until the server has had the dice, any taken seat may have a hand.
  const inPlay = state.stage === "cards" ? state.hands[seat] : view.seats[seat];
  if (!inPlay || !view.bankEntered || view.mode === "pay") return;
  // Cards begun at the wrong seat go with the dealer to the right one.
  Object.assign(pad, { seat, picked: true });
  refresh();
}

function rollFace(face) {
  faces.push(face);
  if (faces.length === 3) enter("dice", { dice: faces });
  else refresh();
}

function tapStep(key) {
  const { step: kind, data = "{}" } = key.dataset;
  if (!view.closed) enter(kind, JSON.parse(data));
}

const TAPS = {
  "[data-card]": (key) => addCard(key.dataset.card),
  "button[data-step]": tapStep,
  "[data-seat]": (key) => pickSeat(Number(key.dataset.seat)),
  "[data-enter]": (key) => pickSeat(Number(key.dataset.enter)),
  "[data-face]": (key) => rollFace(Number(key.dataset.face)),
  "[data-open]": (key) => dialogs.open(key.dataset.open),
  "[data-close]": dialogs.closeAll,
  "[data-chip]": dialogs.addChip,
  "[data-amount]": dialogs.stackInto,
  "#undo": undo,
  "#ask-house-way"() {
    Object.assign(pad, { houseWay: !pad.houseWay, seat: view.target.seat });
    refresh();
  },
  "#surrender"() {
    pad.clear();
    enter("declare", { seat: view.target.seat, outcome: "surrender" });
  },
  "#leave-pad"() {
    pad.clear();
    refresh();
  },
  "[data-seat-step]"(key) {
    const { seatStep: kind, to } = key.dataset;
    dialogs.closeAll();
    enter(kind, { seat: Number(key.form.elements.seat.value), ...(to && { to: Number(to) }) });
  },
  "[data-when-sent]"(key, event) {
    if (!queue.unsent && !queue.down) return;
    event.preventDefault();
    dialogs.closeAll();
    toast("Wait for the network: steps on this tablet must go first.");
  },
};

// What a tap at one place on the glass means. Surrender stays put while its seat moves on.
const scene = (element) =>
  [view.mode, document.querySelector("dialog[open]")?.id, element.closest("#surrender") && view.target?.seat].join();

document.addEventListener("click", (event) => {
  // The second half of a double tap must not land on whatever key has taken the first one's place.
  const tap = { at: event.timeStamp, x: event.clientX, y: event.clientY, scene: scene(event.target) };
  const bounced = event.detail && tap.at - lastTap.at < DOUBLE_TAP_MS && Math.hypot(tap.x - lastTap.x, tap.y - lastTap.y) < 12;
  if (bounced && tap.scene !== lastTap.scene) return event.preventDefault();
  lastTap = tap;
  for (const [selector, act] of Object.entries(TAPS)) {
    const key = event.target.closest(selector);
    if (key) return act(key, event);
  }
});

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.dataset.step) return;
  event.preventDefault();
  const data = dialogs.read(form);
  if (!("now" in form.dataset)) {
    dialogs.closeAll();
    return enter(form.dataset.step, data);
  }
  const [dialog, go] = [form.closest("dialog"), form.querySelector(".go")];
  go.disabled = true;
  const answer = await queue.sendNow(form.dataset.step, data, dialog.dataset.stepId);
  go.disabled = false;
  nextScreen = answer?.screen ?? nextScreen;
  if (answer && !answer.error) dialog.close();
  else if (dialog.open) dialogs.refuse(form, answer);
  else if (answer) toast(answer.error);
  refresh();
});

document.addEventListener("keydown", (event) => {
  if (dialogs.isOpen() || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Backspace") return undo();
  if (view.mode !== "pad" || (event.key.length > 1 && event.key !== "Enter")) return;
  // A scanner ends with Enter, which must not press whichever key was tapped last.
  event.preventDefault();
  document.activeElement.blur();
  const { card, wrong } = pad.type(event.key === "Enter" ? " " : event.key);
  if (card) addCard(card);
  if (wrong) toast(`“${wrong}” is not a card. Type rank then suit: AS, KD, JK.`);
});

document.addEventListener("close", refresh, true);
document.addEventListener("pointerdown", () => (fingerDown = true));
for (const name of ["pointerup", "pointercancel"]) {
  // The click comes after the finger lifts.
  document.addEventListener(name, () => setTimeout(() => ((fingerDown = false), refresh()), 30));
}

// htmx polls for what others have done, but only while this tablet has nothing in hand.
const isPoll = (event) => event.detail.requestConfig?.verb === "get";
const isBusy = () => queue.sending || queue.unsent || nextScreen || dialogs.isOpen();
let polledAt;
let askedAt = 0;
document.addEventListener("htmx:beforeRequest", (event) => {
  if (!isPoll(event)) return;
  const now = performance.now();
  const dealing = now - steppedAt < DEALING_MS && now - Math.max(steppedAt, askedAt) < DEALING_POLL_MS;
  const wanted = queue.down || event.detail.requestConfig.triggeringEvent?.type === "catch-up";
  if (queue.sending || queue.unsent || (dealing && !wanted)) return event.preventDefault();
  [polledAt, askedAt] = [state.version, now];
});
document.addEventListener("htmx:beforeSwap", (event) => {
  const { xhr } = event.detail;
  event.detail.shouldSwap = false;
  if (xhr.status === 401 || xhr.status === 403) return location.reload();
  if (!isPoll(event) || queue.sending) return;
  queue.setDown(xhr.status >= 500);
  if (xhr.status !== 200 || isBusy() || polledAt !== state.version) return;
  nextScreen = xhr.responseText;
  setTimeout(refresh);
});
for (const name of ["htmx:sendError", "htmx:timeout"]) document.addEventListener(name, () => queue.setDown(true));

refresh();
queue.send();
