// What a camera read, while the dealer completes and checks it. Nothing here is entered until Accept.
//
// A hand is a pad's target with `slots`, low hand first. A slot is {card} as read, {card, typed} as
// the dealer gave it, or {why} while it is asked for.

const STORED_AS = `proposal:${location.pathname}`;

const spell = (slots) => slots.map(({ card }) => card).join(" ");
// The whole hand that a seat has on record. A first three is not one.
const onRecord = (state, seat) => (state.piles[seat]?.length === state.hands[seat]?.count ? state.piles[seat].join(" ") : "");

// The dealer's own cards come first. The camera's fill the rest of the row, if they fit.
function merge(read, typed) {
  if (!typed.length) return read;
  const rest = [...read];
  for (const { card } of typed) {
    const place = rest.findIndex((slot) => slot.card === card);
    if (place >= 0) rest.splice(place, 1);
  }
  const [sure, asked] = [rest.filter(({ card }) => card), rest.filter(({ card }) => !card)];
  const fits = typed.length + sure.length <= read.length;
  return [...typed, ...(fits ? [...sure, ...asked] : read.map(() => ({ why: "differs" })))].slice(0, read.length);
}

export class Proposal {
  constructor({ round, camera }) {
    const saved = JSON.parse(localStorage.getItem(STORED_AS));
    this.startRound(round);
    if (camera && saved?.round === round) Object.assign(this, saved);
  }

  startRound(round) {
    this.round = round;
    this.accepted = []; // this round's, for Undo and for changing a card later
    this.close();
  }

  close() {
    this.show(null, []);
  }

  // A proposal `amends` a hand that was accepted before.
  show(reading, hands, amends = false) {
    Object.assign(this, { reading, hands, amends, earlier: [] });
    this.askNext();
  }

  save() {
    localStorage.setItem(STORED_AS, JSON.stringify(this));
  }

  get isOpen() {
    return this.hands.length > 0;
  }

  // The hand that is picked out, if one is.
  get hand() {
    return this.hands.length === 1 ? this.hands[0] : this.hands.find(({ seat }) => seat === this.at?.seat);
  }

  get slot() {
    return this.hand?.slots[this.at?.place];
  }

  get slots() {
    return this.hands.flatMap(({ slots }) => slots);
  }

  get asked() {
    return this.slots.filter(({ card }) => !card).length;
  }

  has(seat) {
    return this.hands.some((hand) => hand.seat === seat);
  }

  // Takes the server's answer, and says whether it had anything to propose. `begun` is the hand on
  // the pad. What the dealer gave there, or in the proposal that this replaces, stands.
  open({ hands: found, ...reading }, state, begun) {
    const hands = found.flatMap(({ seat, low, high, seen, area }) => {
      const target = state.hands[seat];
      const before = this.hands.find((hand) => hand.seat === seat);
      const own = before ?? (begun?.seat === seat && { ...begun, slots: begun.cards.map((card) => ({ card, typed: true })) });
      const typed = (start, end) => (own ? own.slots.slice(start, end).filter((slot) => slot.typed) : []);
      // No other hand can be entered without the bank's.
      if (!target || !(seen || typed().length || (target.bank && !state.bank_entered))) return [];
      const slots = [...merge(low, typed(0, low.length)), ...merge(high, typed(low.length))];
      return { ...target, slots, area, houseWay: Boolean(own ? own.houseWay : target.asked), replaces: onRecord(state, seat) };
    });
    if (!found.some(({ seen }) => seen) || !hands.length) return false;
    hands.sort((one, other) => other.bank - one.bank || one.seat - other.seat);
    this.show(reading, hands);
    for (const slot of this.slots) if (slot.typed) this.takeFromOthers(slot, state.decks);
    this.askNext();
    return true;
  }

  // Puts back what a `read` step was accepted from, once that step is undone or refused.
  reopen(step) {
    const was = this.accepted.findLast(({ reading }) => reading.reading === step.data.reading);
    if (was) this.show(was.reading, structuredClone(was.hands));
  }

  // Opens one accepted hand, as it is now on record. It says whether a camera read that hand.
  amend(seat, state) {
    const was = this.accepted.findLast(({ hands }) => hands.some((hand) => hand.seat === seat));
    const replaces = onRecord(state, seat);
    if (!was || !replaces) return false;
    const { area } = was.hands.find((hand) => hand.seat === seat);
    const [target, slots] = [state.hands[seat], state.piles[seat].map((card) => ({ card }))];
    this.show(was.reading, [{ ...target, slots, area, houseWay: target.asked, replaces }], true);
    return true;
  }

  // Drops each hand that has gone out of play, or that another tablet has entered.
  follow(state) {
    if (/bets|dice/.test(state.stage)) this.accepted = []; // of a deal that was taken back
    const stands = ({ seat, replaces }) => state.stage === "cards" && state.hands[seat] && onRecord(state, seat) === replaces;
    if (!this.hands.every(stands)) this.show(this.reading, this.hands.filter(stands), this.amends);
  }

  askNext() {
    const hand = this.hands.find(({ slots }) => slots.some(({ card }) => !card));
    this.at = hand ? { seat: hand.seat, place: hand.slots.findIndex(({ card }) => !card) } : null;
  }

  // With no `place`, it picks out the hand alone. A second tap lets go.
  pick(seat, place) {
    if (this.at?.seat === seat && this.at.place === place) this.askNext();
    else this.at = { seat, place };
  }

  put(card, decks) {
    this.edit(() => {
      const slot = { card, typed: true };
      this.hand.slots[this.at.place] = slot;
      this.takeFromOthers(slot, decks);
    });
  }

  // The dealer's word stands, so where else the card was proposed is asked for.
  takeFromOthers(slot, decks) {
    const others = this.slots.filter((other) => other !== slot && other.card === slot.card);
    if (others.length < decks) return;
    const loser = others.findLast(({ typed }) => !typed) ?? others.at(-1);
    Object.assign(loser, { card: null, typed: false, why: "twice" });
  }

  toggleHouseWay() {
    this.edit(() => (this.hand.houseWay = !this.hand.houseWay));
  }

  leaveOut() {
    this.edit(() => this.hands.splice(this.hands.indexOf(this.hand), 1));
  }

  edit(change) {
    this.earlier.push(structuredClone({ hands: this.hands, at: this.at }));
    change();
    this.askNext();
  }

  undo() {
    if (this.earlier.length) Object.assign(this, this.earlier.pop());
    else this.close();
  }

  // Closes it, and gives the step that enters it.
  accept() {
    const { reading, hands, amends } = this;
    const sets = hands.map(({ seat, low, slots, houseWay }) => ({
      seat,
      low: spell(slots.slice(0, low)),
      high: spell(slots.slice(low)),
      ...(houseWay && { house_way: true }),
    }));
    this.close();
    if (amends) return { kind: "cards", data: sets[0] };
    this.accepted.push({ reading, hands });
    return { kind: "read", data: { reading: reading.reading, hands: sets } };
  }
}
