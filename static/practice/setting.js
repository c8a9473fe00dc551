// Moves tapped cards between the high hand and the low. It knows no rule of the game: in the solo
// game the server names every setting and marks the fouls, and in a drill it says nothing at all.
whenDrawn("[data-setting]", (form) => {
  const find = (selector) => form.querySelector(selector);
  const [low, high, hint] = ["[data-low]", "[data-high]", "[data-hint]"].map(find);
  const cards = [...high.children];
  const places = Number(low.dataset.low);
  const advice = JSON.parse(find("#advice")?.textContent ?? "null");
  const still = matchMedia("(prefers-reduced-motion: reduce)").matches;

  function arrange(chosen, rule = "") {
    const from = cards.map((card) => card.getBoundingClientRect());
    const focused = document.activeElement;
    high.classList.remove("dealing");
    for (const card of cards) (chosen.includes(card) ? low : high).append(card);
    focused.focus({ preventScroll: true });
    cards.forEach((card, place) => {
      const to = card.getBoundingClientRect();
      const translate = [`${from[place].x - to.x}px ${from[place].y - to.y}px`, "0 0"];
      if (!still) card.animate({ translate }, { duration: 160, easing: "ease-out" });
    });
    show(rule);
  }

  function show(rule) {
    const names = [...low.children].map((card) => card.dataset.card).sort();
    const setting = advice?.settings[names.join(" ")];
    const foul = setting?.foul ?? false;
    form.elements.low.value = names.join(" ");
    form.classList.toggle("foul", foul);
    find("[data-go]").disabled = foul || names.length < places;
    for (const hand of ["low", "high"]) {
      const name = setting?.[hand] ?? "";
      find(`[data-name=${hand}]`).textContent = name.charAt(0).toUpperCase() + name.slice(1);
    }
    if (!hint) return;
    if (foul) hint.textContent = "Foul: the high hand must outrank the low. Tap a card to take it back.";
    else if (names.length < places) hint.textContent = hint.dataset.hint;
    else hint.textContent = rule || "Tap a card in the low hand to take it back.";
  }

  function follow({ low, rule }) {
    const named = (name) => cards.find((card) => card.dataset.card === name);
    arrange(low.split(" ").map(named), rule);
  }

  async function askForBestPlay(url) {
    hint.textContent = "Working out the best play…";
    try {
      const answer = await (await fetch(url)).json();
      if (answer.error) hint.textContent = answer.error;
      else follow(answer);
    } catch {
      hint.textContent = "The best play could not be fetched. Try again.";
    }
  }

  form.addEventListener("click", ({ target }) => {
    const card = target.closest("[data-card]");
    const chosen = [...low.children];
    if (chosen.includes(card)) arrange(chosen.filter((other) => other !== card));
    else if (card && chosen.length < places) arrange([...chosen, card]);
    else if (target.closest("[data-house-way]")) follow(advice);
    else if (target.dataset.bestPlay) askForBestPlay(target.dataset.bestPlay);
  });
  show();
});
