// The card pad: gathers one hand's cards, by tap, keyboard or scanner, and draws them.

const STORED_AS = `pad:${location.pathname}`;
const keys = new Map(Array.from(document.querySelectorAll("[data-card]"), (key) => [key.dataset.card, key]));
const byTyping = new Map(Array.from(keys.keys(), (name) => [name.toLowerCase(), name]));
if (keys.has("Jk")) byTyping.set("joker", "Jk");

export class Pad {
  constructor(round) {
    const saved = JSON.parse(localStorage.getItem(STORED_AS));
    this.clear();
    if (saved?.round === round) Object.assign(this, saved);
    this.round = round;
    this.typed = "";
  }

  clear() {
    this.cards = [];
    this.seat = null; // whose cards these are, once known
    this.picked = false; // the dealer chose this seat, out of its turn
    this.houseWay = false;
  }

  save() {
    const { round, cards, seat, picked, houseWay } = this;
    localStorage.setItem(STORED_AS, JSON.stringify({ round, cards, seat, picked, houseWay }));
  }

  // Gives a full hand as a step's data, and keeps any cards tapped ahead of it.
  // The low hand comes first, so the order of taps is the setting.
  take(target) {
    const { cards, houseWay } = this;
    const between = (start, end) => cards.slice(start, end).join(" ");
    this.clear();
    this.cards = cards.slice(target.count);
    const seat = target.bank ? {} : { seat: target.seat };
    if (target.kind === "first-three") return { ...seat, cards: between(0, target.count) };
    return { ...seat, low: between(0, target.low), high: between(target.low, target.count), ...(houseWay && { house_way: true }) };
  }

  // Takes one typed character. Gives {card} when one is complete, or {wrong} for a word that is none.
  type(character) {
    const ended = /[\s,;]/.test(character);
    const word = (this.typed + (ended ? "" : character.toLowerCase())).replace("10", "t");
    const card = byTyping.get(word);
    this.typed = card || ended ? "" : word;
    return card ? { card } : ended && word ? { wrong: word } : {};
  }

  draw(target, used, decks) {
    Pad.light([...used, ...this.cards], decks);
    const slots = Array.from({ length: target.count }, (_, place) => {
      const name = this.cards[place];
      const slot = name ? Pad.face(name) : document.createElement("span");
      if (!name) slot.className = place === this.cards.length ? "slot next" : "slot";
      slot.classList.toggle("first-high", place > 0 && place === target.low);
      return slot;
    });
    document.getElementById("entry-slots").replaceChildren(...slots);
    document.getElementById("entry-label").textContent = target.label;
    document.getElementById("entry-hint").textContent =
      target.kind === "first-three" ? "First three cards" : this.cards.length < target.low ? "Low hand first" : "Now the high hand";

    const ask = document.getElementById("ask-house-way");
    ask.hidden = !target.may_ask;
    ask.setAttribute("aria-pressed", this.houseWay);
    document.getElementById("surrender").hidden = !target.may_surrender;
    document.getElementById("leave-pad").hidden = !this.picked;
  }

  // `used` holds every card already on the table, once for each time. A card that a camera has
  // only `proposed` is dimmed, and can still be tapped.
  static light(used, decks, proposed = []) {
    const isGone = (name, cards) => cards.filter((card) => card === name).length >= decks;
    for (const [name, key] of keys) {
      key.disabled = isGone(name, used);
      key.classList.toggle("proposed", isGone(name, [...used, ...proposed]));
    }
  }

  static face(name) {
    return keys.get(name).firstElementChild.cloneNode(true);
  }

  static isFree(name) {
    return !keys.get(name).disabled;
  }
}
