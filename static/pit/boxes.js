// Marks each position's low and high boxes on a camera's picture, in fractions of that picture.
const marking = document.getElementById("marking");
const view = marking.querySelector(".view");
const picture = view.querySelector("img");
const form = marking.querySelector("form");
const keys = [...form.querySelectorAll("[data-hand]")];
const editable = "editable" in marking.dataset;
const SMALLEST = 0.01; // anything less was a tap, not a drag

const saved = document.getElementById("saved-boxes").textContent;
const boxes = JSON.parse(form.elements.boxes.value || saved);
const boxOf = (key) => boxes[key.dataset.seat]?.[key.dataset.hand];
let picked = editable ? (keys.find((key) => !boxOf(key)) ?? keys[0]) : null;
let drag = null;

function draw() {
  view.replaceChildren(picture);
  for (const key of keys) {
    key.classList.toggle("marked", Boolean(boxOf(key)));
    key.setAttribute("aria-pressed", key === picked);
    const box = (key === picked && drag?.box) || boxOf(key);
    if (box) view.append(outline(key, box));
  }
  const half = keys.find((key) => !boxOf(key) && key.dataset.seat in boxes);
  const changed = JSON.stringify(boxes) !== JSON.stringify(JSON.parse(saved));
  form.querySelector(".primary").disabled = Boolean(half) || !Object.keys(boxes).length;
  form.querySelector("[role=status]").textContent = half
    ? `${half.getAttribute("aria-label")} has no box yet.`
    : changed ? "Not saved yet." : "";
}

function outline(key, [left, top, right, bottom]) {
  const box = document.createElement("div");
  box.className = `box ${key.dataset.hand}${key === picked ? " picked" : ""}`;
  const sides = { left, top, width: right - left, height: bottom - top };
  for (const [side, share] of Object.entries(sides)) box.style[side] = `${100 * share}%`;
  const label = document.createElement("b");
  label.textContent = `${key.dataset.seat === "0" ? "Dealer" : key.dataset.seat} ${key.dataset.hand}`;
  box.append(label);
  return box;
}

function pointAt(event) {
  const { left, top, width, height } = picture.getBoundingClientRect();
  const within = (share) => Math.round(1e4 * Math.min(Math.max(share, 0), 1)) / 1e4;
  return [within((event.clientX - left) / width), within((event.clientY - top) / height)];
}

view.addEventListener("pointerdown", (event) => {
  if (!editable) return;
  view.setPointerCapture(event.pointerId);
  drag = { from: pointAt(event) };
});
view.addEventListener("pointermove", (event) => {
  if (!drag) return;
  const [[x, y], [toX, toY]] = [drag.from, pointAt(event)];
  const box = [Math.min(x, toX), Math.min(y, toY), Math.max(x, toX), Math.max(y, toY)];
  drag.box = Math.min(box[2] - box[0], box[3] - box[1]) > SMALLEST ? box : null;
  draw();
});
view.addEventListener("pointerup", () => {
  if (drag?.box) {
    (boxes[picked.dataset.seat] ??= {})[picked.dataset.hand] = drag.box;
    const after = keys.indexOf(picked);
    picked = [...keys.slice(after), ...keys].find((key) => !boxOf(key)) ?? picked;
  }
  drag = null;
  draw();
});
view.addEventListener("pointercancel", () => {
  drag = null;
  draw();
});

for (const key of keys) {
  key.addEventListener("click", () => {
    picked = key;
    draw();
  });
}
form.querySelector("[data-clear]").addEventListener("click", () => {
  delete boxes[picked.dataset.seat];
  draw();
});
form.addEventListener("submit", () => {
  form.elements.boxes.value = JSON.stringify(boxes);
  form.elements.width.value = picture.naturalWidth;
  form.elements.height.value = picture.naturalHeight;
});
picture.decode().catch(() => {
  marking.remove();
  document.getElementById("no-view").hidden = false;
});
draw();
