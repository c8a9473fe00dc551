// Turns taps into steps. Each is queued and echoed at once; the server's screen follows.
import * as amounts from "./amounts.js";
import { copiedAt, keep } from "./copy.js";
import * as dialogs from "./dialogs.js";
import { Pad } from "./pad.js";
import { paint, toast } from "./paint.js";
import "./pin.js";
import { poll } from "./poll.js";
import { Queue } from "./queue.js";
import { project } from "./view.js";

const DOUBLE_TAP_MS = 350;

const readState = () => JSON.parse(document.getElementById("state").textContent);

let state = { ...readState(), copiedAt };
let view;
let taken = []; // steps that the server has taken, and the screen does not show yet
let nextScreen = null;
let fingerDown = false;
let lastTap = {};
let faces = [];

const pad = new Pad(state.round);
const queue = new Queue(state.version, {
  changed: refresh,
  refused: toast,
  answered(screen, step) {
    receive(screen);
    if (step) taken.push(step);
    else showNextScreen();
    refresh();
  },
});

poll(queue, {
  polled(screen) {
    if (nextScreen || dialogs.isOpen()) return;
    receive(screen);
    setTimeout(refresh); // htmx is still at work on the screen that this replaces
  },
  callLost: () => toast("The floor was not called: the network is down."),
});

function receive(screen) {
  nextScreen = screen;
  keep(screen);
}

function refresh() {
  // A screen that changed under a finger would lose its tap. Behind a dialog, it would let the
  // dialog's step be taken on a table that the dealer has not seen.
  if (!queue.steps.length && !fingerDown && !dialogs.isOpen()) showNextScreen();
  view = project(state, [...taken, ...queue.steps], pad, queue.gone);
  const { target } = view;
  if (!view.steps.length && pad.seat !== null && pad.seat !== target?.seat && !queue.down) pad.clear();
  if (target && pad.cards.length >= target.count) return enter(target.kind, pad.take(target));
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
  if (state.rules !== before.rules) location.reload(); // the pad and the dialogs may differ
  if (state.round !== before.round) pad.clear();
  pad.round = state.round;
}

function enter(kind, data = {}) {
  if (kind === "dice") faces = [];
  queue.add(kind, data, state.round);
  refresh();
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
  if (view.mode === "bets" && state.stage === "bets") return dialogs.openSeat(seat, view.seats);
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
  "[data-fetch]": async (key) => toast(await dialogs.openFetched(key.dataset.fetch)),
  "[data-close]": dialogs.closeAll,
  "[data-amount]": amounts.select,
  "[data-chip]": amounts.addChip,
  "[data-figure]": amounts.addFigure,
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
    toast(queue.unsent ? "Wait for the network: steps on this tablet must go first." : dialogs.NO_NETWORK);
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

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.dataset.step) return;
  event.preventDefault();
  if (form.closest("#fetched")) return sendNow(form);
  dialogs.closeAll();
  enter(form.dataset.step, dialogs.read(form));
});

async function sendNow(form) {
  const [dialog, go] = [form.closest("dialog"), form.querySelector(".go")];
  go.disabled = true;
  const answer = await queue.sendNow(form.dataset.step, dialogs.read(form), dialog.dataset.stepId);
  go.disabled = false;
  if (answer?.screen) receive(answer.screen);
  if (answer && !answer.error) {
    dialog.close();
    if (form.dataset.step === "irregularity") toast("Recorded for the pit.", "good");
  } else if (dialog.open) dialogs.refuse(form, answer);
  else toast(answer?.error ?? dialogs.NO_NETWORK);
  refresh();
}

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

if (copiedAt) queue.giveUp();
else keep(document.getElementById("screen").outerHTML);
refresh();
queue.send();
