// A dealer sees a known player's name, never their card. The field holds the card's stand-in until
// something else is typed over the name.

// `names` holds the name for each stand-in at the table.
export function show(input, player, names) {
  const name = Object.hasOwn(names, player) ? names[player] : "";
  Object.assign(input.dataset, { shownName: name, standsFor: name && player });
  input.value = name || (player ?? "");
}

export function valueOf(input) {
  const value = input.value.trim();
  return value && value === input.dataset.shownName?.trim() ? input.dataset.standsFor : value;
}

// A card that is scanned or keyed takes the name's place, and is not added to its end.
document.addEventListener("click", ({ target }) => {
  if (target.dataset.shownName) target.select();
});
