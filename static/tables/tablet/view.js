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

// Whose cards come first. A player may have taken the bank since the server's last screen.
function bankOf(state, steps) {
  const taker = steps.find(({ kind, data }) => kind === "bank" && /take|co-bank/.test(data.answer));
  return taker ? { ...state.bank, seat: taker.data.seat, label: `Seat ${taker.data.seat}'s bank` } : state.bank;
}

export function project(state, entered, pad, gone) {
  const steps = standing(entered);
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
  let mode = "bets";
  if (state.stage === "settled") mode = ended && gone ? "paper" : "pay";
  else if (gone && (ended || bankEntered)) mode = "paper";
  else if (target) mode = "pad";
  else if (state.stage === "cards") mode = "outcomes";
  // The bank's cards are in ahead of the server's answer to the dice: hold the pad open.
  else if (dealt) mode = "pad";

  const seats = { ...state.seats };
  for (const { kind, data } of steps) {
    if (kind === "seat") seats[data.seat] = data;
    if (kind === "move") seats[data.to] = seats[data.seat];
    if (kind === "move" || kind === "leave") delete seats[data.seat];
  }
  const closed = has("settle", "pay", "slip");
  const mayUndo = !closed && (state.may_undo || steps.length > 0);
  // The hand that an undo would take back, whether or not the server has had it.
  const last = steps.length ? steps.at(-1) : state.last;
  const lastHand = /cards|first-three/.test(last?.kind) && {
    seat: seatOf(last),
    cards: cardsOf(last.data),
    houseWay: Boolean(last.data.house_way),
    picked: last.kind === "cards",
  };
  return { mode, target, used, steps, seats, ended, closed, bankEntered, mayUndo, lastHand };
}

export function paint(view, state, queue, pad, faces) {
  const { body } = document;
  body.dataset.mode = view.mode;
  body.dataset.busy = view.steps.length > 0 || queue.unsent > 0;
  if (view.target) pad.draw(view.target, view.used, state.decks);
  document.getElementById("undo").disabled = !(view.mayUndo || pad.cards.length || faces.length);
  const rolled = document.getElementById("faces");
  rolled?.classList.toggle("rolling", faces.length > 0);
  rolled?.replaceChildren(faces.join(" · ") || "or three faces");
  // These keys answer one question, and go dark until the server has asked the next.
  for (const key of document.querySelectorAll("[data-once] [data-step], [data-once][data-step]")) {
    key.dataset.ready ??= !key.disabled;
    key.disabled = key.dataset.ready === "false" || view.steps.some((step) => step.kind === key.dataset.step);
  }
  for (const part of document.querySelectorAll("[data-paper]")) part.hidden = (part.dataset.paper === "ended") !== view.ended;

  for (const tile of document.querySelectorAll("[data-seat]")) {
    const seat = Number(tile.dataset.seat);
    const changed = view.seats[seat] !== state.seats[seat];
    tile.classList.toggle("entering", view.mode === "pad" && view.target?.seat === seat);
    tile.classList.toggle("queued", changed);
    const chip = tile.querySelector(".chip");
    chip.dataset.sent ??= chip.textContent;
    const wager = view.seats[seat]?.wager;
    chip.textContent = !changed ? chip.dataset.sent : Number(wager) ? `$${wager.replace(/\.00$/, "")}` : "—";
  }
  for (const { kind, data } of view.steps) {
    if (kind !== "declare") continue;
    for (const key of document.querySelectorAll("[data-step=declare]")) {
      const said = JSON.parse(key.dataset.data);
      if (said.seat === data.seat) key.setAttribute("aria-pressed", said.outcome === data.outcome);
    }
  }

  const sign = document.getElementById("unsent");
  const count = queue.steps.length;
  sign.hidden = !queue.down;
  sign.textContent = `${queue.trouble || "No network"} · ${count ? `${count} step${count > 1 ? "s" : ""} unsent` : "nothing unsent"}`;
}
