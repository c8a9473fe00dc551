// The card pad: gathers one hand's cards, by tap, keyboard or scanner, and draws them.

const keys = new Map(Array.from(document.querySelectorAll("[data-card]"), (key) => [key.dataset.card, key]));
const byTyping = new Map(Array.from(keys.keys(), (name) => [name.toLowerCase(), name]));
if (keys.has("Jk")) byTyping.set("joker", "Jk");

export class Pad {
  constructor(url, round) {
    this.storageKey = `pad:${url}`;
    const saved = JSON.parse(localStorage.getItem(this.storageKey));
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
    localStorage.setItem(this.storageKey, JSON.stringify({ round, cards, seat, picked, houseWay }));
  }

  // The step for a full hand. The low hand comes first, so the order of taps is the setting.
  step(target) {
    const { cards } = this;
    const seat = target.bank ? {} : { seat: target.seat };
    if (target.kind === "first-three") return { ...seat, cards: cards.join(" ") };
    const setting = { low: cards.slice(0, target.low).join(" "), high: cards.slice(target.low).join(" ") };
    return { ...seat, ...setting, ...(this.houseWay && { house_way: true }) };
  }

  // Takes one typed character. Gives {card} when one is complete, or {wrong} for a word that is none.
  type(character) {
    const ended = /[\s,;]/.test(character);
    const word = (this.typed + (ended ? "" : character.toLowerCase())).replace("10", "t");
    const card = byTyping.get(word);
    this.typed = card || ended ? "" : word;
    return card ? { card } : ended && word ? { wrong: word } : {};
  }

  // `used` holds every card already on the table, once for each time.
  draw(target, used, decks) {
    const all = [...used, ...this.cards];
    for (const [name, key] of keys) key.disabled = all.filter((card) => card === name).length >= decks;

    const slots = Array.from({ length: target.count }, (_, place) => {
      const name = this.cards[place];
      const slot = name ? keys.get(name).firstElementChild.cloneNode(true) : document.createElement("span");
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

  static isFree(name) {
    return !keys.get(name).disabled;
  }
}
