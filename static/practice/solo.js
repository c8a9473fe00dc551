// Stacks chips on the betting circles. The server holds the limits, and settles every hand.
whenDrawn("form.table", (form) => {
  const spots = [...form.querySelectorAll(".spot")];
  const denominations = [500, 100, 25, 5, 1];
  const box = (spot) => spot.querySelector("input");
  const dollars = (spot) => Number(box(spot).value.replace(/[$,]/g, "")) || 0;
  let aimed = spots[0];

  function draw() {
    for (const spot of spots) {
      const chip = spot.querySelector(".chip");
      chip.hidden = dollars(spot) <= 0;
      chip.textContent = dollars(spot);
      chip.dataset.chip = denominations.find((value) => value <= dollars(spot)) ?? 1;
      spot.querySelector(".circle").setAttribute("aria-pressed", spot === aimed);
    }
  }

  form.addEventListener("click", ({ target }) => {
    aimed = target.closest(".spot") ?? aimed;
    const chip = target.closest(".tray .chip");
    if (chip) {
      const cents = Math.round(100 * (dollars(aimed) + Number(chip.dataset.chip)));
      box(aimed).value = `$${Math.min(cents, Number(aimed.dataset.most)) / 100}`;
    } else if (target.closest("[data-clear]")) {
      for (const spot of spots) box(spot).value = "";
      aimed = spots[0];
    }
    draw();
  });
  form.addEventListener("input", draw);
  draw();
});
