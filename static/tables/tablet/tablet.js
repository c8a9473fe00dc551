// Turns taps into steps. Each is queued and echoed at once; the server's screen follows.
import { dropBounces } from "../taps.js";
import * as amounts from "./amounts.js";
import "./awake.js";
import * as buyIn from "./buy_in.js";
import * as camera from "./camera.js";
import { copiedAt, keep } from "./copy.js";
import * as dialogs from "./dialogs.js";
import { Pad } from "./pad.js";
import { paint, toast } from "./paint.js";
import { poll } from "./poll.js";
import { Proposal } from "./proposal.js";
import { Queue } from "./queue.js";
import * as reader from "./reader.js";
import "./scanner.js";
import { NO_NETWORK } from "./server.js";
import { newSlipNumber } from "./slips.js";
import * as store from "./store.js";
import { project } from "./view.js";

const TIME_TO_PAY_MS = 20_000;

// Where support.js has found this browser wanting, or its storage is shut, the page says so and stops.
const saved = await store.load().catch(() => {
  document.documentElement.className = "unsupported";
  document.getElementById("lacking").textContent ||= "storage for this site";
});
if (document.documentElement.matches(".unsupported")) {
  document.getElementById("screen").remove();
  await new Promise(() => {});
}

const readState = (page = document) => JSON.parse(page.getElementById("state").textContent);
const isRelieved = (screen) => readState(new DOMParser().parseFromString(screen, "text/html")).relieved;

let state = { ...readState(), copiedAt };
let view;
let taken = []; // steps that the server has taken, and the screen does not show yet
let nextScreen = null;
let fingerDown = false;
let faces = [];
let onPaperSince = null;

const pad = new Pad(state.round);
const proposal = new Proposal(state);
const queue = new Queue(saved, state.version, {
  changed: refresh,
  refused(message, step) {
    toast(message);
    if (step.kind === "read") proposal.reopen(step);
    refresh();
  },
  answered(screen, step) {
    receive(screen);
    if (step) taken.push(step);
    else if (!queue.steps.length) showNextScreen();
    refresh();
  },
});

poll(queue, {
  polled(screen) {
    if (isRelieved(screen)) dialogs.closeAll();
    else if (nextScreen || dialogs.isOpen()) return;
    receive(screen);
    setTimeout(refresh); // htmx is still at work on the screen that this replaces
  },
  callLost: (cause) => toast(`The floor was not called: ${cause}`),
});

function receive(screen) {
  nextScreen = screen;
  keep(screen);
}

function refresh() {
  // A screen that changed under a finger would lose its tap. Behind a dialog, it would let the
  // dialog's step be taken on a table that the dealer has not seen.
  if (!queue.steps.length && !fingerDown && !dialogs.isOpen()) showNextScreen();
  if (!taken.length && !queue.steps.length) proposal.follow(state);
  view = project(state, [...taken, ...queue.steps], pad, proposal, queue);
  const { target } = view;
  watchPaper();
  if (!view.steps.length && pad.seat !== null && pad.seat !== target?.seat && !queue.down) pad.clear();
  if (target && pad.cards.length >= target.count) return enter(target.kind, pad.take(target));
  pad.save();
  proposal.save();
  paint(view, state, queue, pad, proposal, faces);
}

// A dealer who was sent to paper with Settle tapped, or for long enough, may have paid from the slip.
function watchPaper() {
  const onPaper = view.mode === "paper" && view.paper === "open";
  const settling = onPaper && view.steps.some(({ kind }) => kind === "settle");
  const wasLong = onPaperSince && Date.now() - onPaperSince > TIME_TO_PAY_MS;
  if (settling || wasLong) queue.noteMaybePaid(state.round);
  onPaperSince = onPaper ? (onPaperSince ?? Date.now()) : null;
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
  // The pad and the dialogs may differ.
  if (state.rules !== before.rules) Promise.resolve(queue.saved).then(() => location.reload());
  if (state.round !== before.round) {
    pad.clear();
    proposal.startRound(state.round);
    onPaperSince = null;
    document.getElementById("slip-number").hidden = true;
  }
  pad.round = state.round;
}

function enter(kind, data = {}) {
  if (kind === "dice") faces = [];
  if (!/buy-in|dragon/.test(kind)) reader.giveUp();
  queue.add(kind, kind === "slip" ? { round: state.round } : data, state);
  refresh();
}

function addCard(card) {
  if (!/pad|proposal/.test(view.mode)) return;
  if (view.mode === "proposal" && !proposal.slot) return toast("First tap the card that you want to change.");
  if (!Pad.isFree(card)) return toast(`${card} is already on the table.`);
  reader.giveUp();
  if (view.mode === "proposal") proposal.put(card, state.decks);
  else {
    pad.cards.push(card);
    // Until the server has had the dice, whose cards these are is only a guess.
    if (view.target && state.stage === "cards") pad.seat = view.target.seat;
  }
  refresh();
}

async function readCards() {
  dialogs.closeAll();
  toast();
  const entered = () => Object.values(view.piles).flat().join();
  const before = entered();
  const reading = reader.read(state.camera, view.target?.seat, queue);
  refresh();
  const answer = await reading;
  if (answer?.signedOut) await queue.goToSignIn();
  if (answer?.error) toast(`${answer.error} The pad still works.`);
  // Another tablet may have dealt on meanwhile.
  else if (answer?.round === state.round && entered() === before) {
    const begun = view.target && { seat: view.target.seat, cards: pad.cards, houseWay: pad.houseWay };
    if (!proposal.open(answer, state, begun)) toast("No cards were found. Read again, or use the pad.");
  }
  refresh();
}

function accept() {
  if (proposal.has(view.target?.seat)) pad.clear();
  const { kind, data } = proposal.accept();
  enter(kind, data);
}

function inProposal(change) {
  toast();
  reader.giveUp();
  change();
  refresh();
}

// Undoing a hand puts all but its last card back on the pad: a slip of the finger costs two taps.
// Undoing Accept puts its proposal back.
function undo() {
  reader.giveUp();
  if (view.mode === "proposal") proposal.undo();
  else if (faces.length) faces.pop();
  else if (pad.cards.length) pad.cards.pop();
  else if (pad.picked) pad.clear();
  else if (view.mayUndo) {
    const hand = view.lastHand;
    queue.add("undo", {}, state);
    pad.clear();
    if (hand) Object.assign(pad, hand, { cards: hand.cards.slice(0, -1) });
    if (view.lastRead) proposal.reopen(view.lastRead);
  }
  refresh();
}

function pickSeat(seat) {
  if (view.closed || state.relieved) return;
  if (view.mode === "bets" && state.stage === "bets") return dialogs.openSeat(seat, view.seats, state.names);
  // Until the server has had the dice, any taken seat may have a hand.
  const inPlay = state.stage === "cards" ? state.hands[seat] : view.seats[seat];
  if (!inPlay || !view.bankEntered || view.mode === "pay") return;
  reader.giveUp();
  if (view.mode !== "paper" && !pad.cards.length && proposal.amend(seat, { ...state, piles: view.piles })) return refresh();
  // Cards begun at the wrong seat go with the dealer to the right one.
  Object.assign(pad, { seat, picked: true, houseWay: pad.houseWay || Boolean(inPlay.asked) });
  refresh();
}

function rollFace(face) {
  faces.push(face);
  if (faces.length === 3) enter("dice", { dice: faces });
  else refresh();
}

function tapStep(key) {
  const { step: kind, data = "{}" } = key.dataset;
  dialogs.closeAll();
  if (!view.closed) enter(kind, JSON.parse(data));
}

const TAPS = {
  "[data-card]": (key) => addCard(key.dataset.card),
  "button[data-step]": tapStep,
  "[data-seat]": (key) => pickSeat(Number(key.dataset.seat)),
  "[data-enter]": (key) => pickSeat(Number(key.dataset.enter)),
  "[data-face]": (key) => rollFace(Number(key.dataset.face)),
  "[data-open]": (key) => dialogs.open(key.dataset.open),
  async "[data-fetch]"(key) {
    const refusal = await dialogs.openFetched(key.dataset.fetch);
    if (refusal?.signedOut) await queue.goToSignIn();
    toast(refusal?.error);
  },
  "[data-close]": dialogs.closeAll,
  "[data-amount]": amounts.select,
  "[data-chip]": amounts.addChip,
  "[data-bet]": amounts.pickUsual,
  "[data-figure]": amounts.addFigure,
  "#open-buy-in": () => buyIn.open(view.seats),
  "[data-buy]": buyIn.pick,
  "#undo": undo,
  "[data-read]": readCards,
  "[data-proposed] button"(key) {
    const { place } = key.dataset;
    inProposal(() => proposal.pick(Number(key.closest("[data-proposed]").dataset.proposed), place && Number(place)));
  },
  "#accept": accept,
  "#discard": () => inProposal(() => proposal.close()),
  "#leave-out": () => inProposal(() => proposal.leaveOut()),
  async "#send-view"() {
    const said = document.getElementById("view-sent");
    said.value = "Sending…";
    said.value = (await reader.sendView(state.camera)) || "The pit has it.";
  },
  "#ask-house-way"() {
    if (view.mode === "proposal") return inProposal(() => proposal.toggleHouseWay());
    Object.assign(pad, { houseWay: !pad.houseWay, seat: view.target.seat });
    refresh();
  },
  "#surrender"() {
    pad.clear();
    enter("declare", { seat: view.target.seat, outcome: "surrender" });
  },
  "#leave-pad"() {
    reader.giveUp();
    pad.clear();
    refresh();
  },
  "#not-paid"() {
    queue.noteMaybePaid(null);
    refresh();
  },
  "#set-aside": () => queue.setAside(),
  "#new-slip-number"() {
    const textContent = newSlipNumber(document.body.dataset.table);
    Object.assign(document.getElementById("slip-number"), { textContent, hidden: false });
  },
  "[data-seat-step]"(key) {
    const { seatStep: kind, to } = key.dataset;
    // What was changed in the dialog moves with the player.
    if (kind === "move" && dialogs.seatChanged(key.form)) {
      const bets = dialogs.readSeat(key.form);
      if (!bets) return;
      enter("seat", bets);
    }
    dialogs.closeAll();
    enter(kind, { seat: Number(key.form.elements.seat.value), ...(to && { to: Number(to) }) });
  },
  "[data-when-sent]"(key, event) {
    if (!queue.steps.length && !queue.down) return;
    event.preventDefault();
    dialogs.closeAll();
    toast(queue.steps.length ? "Wait: the steps on this tablet must be sent first." : queue.trouble || NO_NETWORK);
  },
};

// Some keys stay as they are while what they do moves on: the pad's to the next seat, and Undo
// from a card to a whole step.
dropBounces((key) => {
  const undoes = key.id === "undo" && (pad.cards.length || faces.length ? "card" : `step ${queue.version} ${view.steps.length}`);
  const whose = key.closest(".console.pad") && `${view.target?.kind} ${view.target?.seat} ${proposal.at?.seat} ${proposal.at?.place}`;
  return [view.mode, document.querySelector("dialog[open]")?.id, undoes, whose].join();
});

document.addEventListener("click", (event) => {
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
  if (form.closest("#buy-in")) return recordBuyIn(form);
  const data = form.closest("#seat") ? dialogs.readSeat(form) : dialogs.read(form);
  if (!data) return;
  dialogs.closeAll();
  enter(form.dataset.step, data);
});

async function recordBuyIn(form) {
  const said = buyIn.describe();
  if (!said) return;
  if (buyIn.needsPin(form)) return sendNow(form, said);
  const data = dialogs.read(form);
  dialogs.closeAll();
  enter("buy-in", data);
  toast(said, "good");
}

async function sendNow(form, said) {
  const [dialog, go] = [form.closest("dialog"), form.querySelector(".go")];
  go.disabled = true;
  const answer = await queue.sendNow(form.dataset.step, dialogs.read(form), dialog.dataset.stepId);
  go.disabled = false;
  if (answer.screen) receive(answer.screen);
  if (answer.screen && !answer.error) {
    dialog.close();
    if (form.dataset.step === "irregularity") toast("Recorded for the pit.", "good");
    if (said) toast(said, "good");
  } else if (dialog.open) dialogs.refuse(form, answer);
  else toast(answer.error ?? NO_NETWORK);
  refresh();
}

document.addEventListener("keydown", (event) => {
  if (dialogs.isOpen() || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Backspace") return undo();
  if (!/pad|proposal/.test(view.mode) || (event.key.length > 1 && event.key !== "Enter")) return;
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
camera.start();
