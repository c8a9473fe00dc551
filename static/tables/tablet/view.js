// What to show now: the server's last screen, with the steps entered since laid over it.
// It knows which keys come next, and no rule of the game.

const cardsOf = (data) => [data.low, data.high, data.cards].filter(Boolean).join(" ").split(" ");

// The steps that still stand once the undos among them are applied.
function standing(steps) {
  const kept = [];
  for (const step of steps) {
    if (step.kind === "undo" && kept.length && kept.at(-1).kind !== "undo") kept.pop();
    else kept.push(step);
  }
  return kept;
}

// An accepted reading enters each of its hands.
const handByHand = (step) => (step.kind === "read" ? step.data.hands.map((data) => ({ ...step, kind: "cards", data })) : step);

// Whose cards come first. A player may have taken the bank since the server's last screen.
function bankOf(state, steps) {
  const taker = steps.find(({ kind, data }) => kind === "bank" && /take|co-bank/.test(data.answer));
  return taker ? { ...state.bank, seat: taker.data.seat, label: `Seat ${taker.data.seat}'s bank` } : state.bank;
}

function seatsAfter(state, steps) {
  const seats = { ...state.seats };
  for (const { kind, data } of steps) {
    if (kind === "seat") seats[data.seat] = { behind: seats[data.seat]?.behind, ...data };
    if (kind === "move") seats[data.to] = seats[data.seat];
    if (kind === "move" || kind === "leave") delete seats[data.seat];
  }
  return seats;
}

// Of the queue: `gone` says that the server has been out of reach for long enough to go to paper,
// `stuck` that it keeps failing on a step, and `maybePaid` names a round that may have been paid.
export function project(state, entered, pad, proposal, { gone, stuck, maybePaid }) {
  // A buy-in changes nothing on the felt, and Undo passes over it.
  const whole = standing(entered.filter(({ kind }) => kind !== "buy-in"));
  const steps = whole.flatMap(handByHand);
  const has = (...kinds) => steps.some((step) => kinds.includes(step.kind));
  const bank = bankOf(state, steps);
  const seatOf = (step) => step.data.seat ?? bank.seat;
  const answers = (step, target) =>
    seatOf(step) === target.seat && (step.kind === target.kind || (step.kind === "declare" && target.may_surrender));

  const dealt = state.stage === "cards" || has("dice");
  const bankEntered = state.bank_entered || steps.some((step) => answers(step, bank));
  const targets = state.stage === "cards" ? state.targets : [bank];
  const picked = pad.picked && state.hands[pad.seat];
  const target = dealt && (picked || targets.find((next) => !steps.some((step) => answers(step, next))));

  const piles = { ...state.piles };
  for (const step of steps) if (/cards|first-three/.test(step.kind)) piles[seatOf(step)] = cardsOf(step.data);
  const used = Object.entries(piles).flatMap(([seat, cards]) => (target && Number(seat) === target.seat ? [] : cards));

  const ended = has("pay", "slip");
  // No order to pay is shown for a round that has been paid, or that may have been.
  const holdPayout = maybePaid === state.round || steps.some(({ kind, waited }) => kind === "slip" || (kind === "pay" && waited));
  let mode = "bets";
  if (state.relieved) mode = "relieved";
  else if (stuck) mode = "paper";
  // A copy of the page holds no amounts.
  else if (state.stage === "settled") mode = state.copiedAt || holdPayout ? "paper" : "pay";
  else if (gone && (ended || bankEntered)) mode = "paper";
  else if (proposal.isOpen) mode = "proposal";
  else if (target) mode = "pad";
  else if (state.stage === "cards") mode = "outcomes";
  // The bank's cards are in ahead of the server's answer to the dice: hold the pad open.
  else if (dealt) mode = "pad";

  let paper = "open";
  if (ended) paper = "ended";
  else if (state.stage === "settled") paper = maybePaid === state.round ? "ask" : "settled";
  const seats = seatsAfter(state, steps);
  const closed = has("settle", "pay", "slip");
  const mayUndo = !closed && !state.relieved && (state.may_undo || steps.length > 0);
  // The hand that an undo would take back, whether or not the server has had it.
  const last = whole.at(-1) ?? state.last;
  const lastHand = /cards|first-three/.test(last?.kind) && {
    seat: seatOf(last),
    cards: cardsOf(last.data),
    houseWay: Boolean(last.data.house_way),
    picked: last.kind === "cards",
  };
  const lastRead = last?.kind === "read" && last;
  // A camera reads whole hands. One over the table reads only those that are not yet entered.
  const readable = target ? target.kind === "cards" && piles[target.seat]?.length !== target.count : mode !== "pad";
  const inHand = state.camera?.kind === "hand";
  const mayRead = /pad|proposal|outcomes/.test(mode) && !closed && !proposal.amends && (inHand ? target?.kind === "cards" : readable);
  return { mode, paper, target, piles, used, steps, seats, closed, bankEntered, mayUndo, mayRead, lastHand, lastRead };
}
