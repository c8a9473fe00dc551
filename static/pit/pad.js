// The look-up's card pad. It only types into the field: the server sets the hand.
const field = document.querySelector("[name=cards]");
const keys = [...document.querySelectorAll(".pad button")];
const typed = () => field.value.split(/[\s,]+/).filter(Boolean);
const same = (one, other) => one.toLowerCase() === other.toLowerCase();

function show(words) {
  if (words) field.value = words.join(" ");
  for (const key of keys) key.ariaPressed = typed().some((word) => same(word, key.value));
}

for (const key of keys) {
  key.addEventListener("click", () => {
    const others = typed().filter((word) => !same(word, key.value));
    show(key.ariaPressed === "true" ? others : [...others, key.value]);
    if (typed().length === 7) field.form.requestSubmit();
  });
}
document.getElementById("clear").addEventListener("click", () => show([]));
field.addEventListener("input", () => show());
show();
