// Shows a proposal (see proposal.js): its hands as set, beside the picture that they were read from.
import { Pad } from "./pad.js";

const WHY = {
  unsure: "The camera is not sure of it",
  missing: "The camera did not find it",
  twice: "Its card was seen in two places",
  extra: "Too many cards lay there",
  differs: "The camera saw other cards than you entered",
};
const MARGIN = 0.06; // around a hand that the picture closes in on

const part = (id) => document.getElementById(id);
const make = (tag, properties, ...children) => {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
};
const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

const picture = new Image();
let area = null;
let drawn = "";

export function paintProposal(proposal, view, state) {
  const { hands, hand, slot, at, reading, asked } = proposal;
  const entered = Object.entries(view.piles).flatMap(([seat, cards]) => (proposal.has(Number(seat)) ? [] : cards));
  const proposed = proposal.slots.filter((other) => other !== slot).map(({ card }) => card);
  Pad.light(entered, state.decks, proposed);
  document.querySelector(".console.pad").classList.toggle("resting", !slot);

  const [title, hint] = prompt(proposal);
  part("proposal-title").textContent = title;
  part("proposal-hint").textContent = hint;
  part("accept").disabled = asked > 0 || (proposal.amends && !proposal.earlier.length);
  part("accept").textContent = asked ? `${count(asked, "card")} to tap` : "Accept";
  part("discard").textContent = proposal.amends ? "Cancel" : "Discard";
  part("leave-out").hidden = !hand || hands.length === 1 || (hand.bank && !view.bankEntered);
  part("ask-house-way").hidden = !hand?.may_ask;
  part("ask-house-way").setAttribute("aria-pressed", Boolean(hand?.houseWay));

  // Keys that were drawn again under a finger would lose its tap.
  const drawing = JSON.stringify([hands, at, reading]);
  if (drawing === drawn) return;
  drawn = drawing;
  part("proposed").replaceChildren(...hands.map((one) => handOf(one, at)));
  part("proposed").dataset.hands = hands.length;
  part("picture-note").textContent = [reading.drawn && "Drawn felt, not a photograph", hand?.area && hand.label].filter(Boolean).join(" · ");
  area = hand?.area;
  if (reading.picture && picture.getAttribute("src") !== reading.picture) picture.src = reading.picture;
  drawPicture();
}

function prompt({ hands, hand, slot, at, amends, slots }) {
  if (slot) {
    const where = `${hand.label}, ${at.place < hand.low ? "low" : "high"} hand`;
    return [where, slot.card ? "Tap the card that really lies there" : `${WHY[slot.why]}: tap the card`];
  }
  if (amends) return [hand.label, "Tap a card to change it"];
  const whose = hands.length > 1 ? count(hands.length, "hand") : hand.label;
  return [`${whose}, ${count(slots.length, "card")}`, "Check them against the felt. Tap a card to change it"];
}

function handOf({ seat, label, low, slots, houseWay }, at) {
  const keys = slots.map(({ card, typed }, place) => {
    const key = make("button", { className: typed ? "typed" : "" }, card ? Pad.face(card) : make("span", { className: "asked" }, "?"));
    key.setAttribute("aria-label", `${label}, card ${place + 1}: ${card ?? "asked for"}`);
    key.setAttribute("aria-current", at?.seat === seat && at.place === place);
    key.classList.toggle("first-high", place === low);
    key.dataset.place = place;
    return key;
  });
  const title = make("button", { className: "title" }, label, houseWay ? make("small", {}, "Set by house way") : "");
  const hand = make("div", { className: at?.seat === seat ? "picked" : "" }, title, make("div", { className: "cards" }, ...keys));
  hand.dataset.proposed = seat;
  return hand;
}

// The whole picture, or just the hand that is picked out.
function drawPicture() {
  const canvas = part("picture");
  const { naturalWidth: width, naturalHeight: height } = picture;
  canvas.hidden = !picture.complete || !width;
  if (canvas.hidden) return;
  const [left, top, right, bottom] = area ?? [0, 0, 1, 1];
  const margin = MARGIN * (right - left) * width;
  const [x, y] = [Math.max(left * width - margin, 0), Math.max(top * height - margin, 0)];
  const [across, down] = [Math.min(right * width + margin, width) - x, Math.min(bottom * height + margin, height) - y];
  // At the size that it is shown, since a page shrinks a canvas coarsely.
  canvas.width = canvas.parentElement.clientWidth * devicePixelRatio;
  canvas.height = (canvas.width * down) / across;
  const pen = Object.assign(canvas.getContext("2d"), { imageSmoothingQuality: "high" });
  pen.drawImage(picture, x, y, across, down, 0, 0, canvas.width, canvas.height);
}

picture.addEventListener("load", drawPicture);
