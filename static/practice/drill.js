// Shows the server's clock, and hands in whatever is there when it runs out.
const clock = document.querySelector("[data-clock]");
if (clock) {
  const ends = performance.now() + clock.value;
  const form = clock.closest("form");
  const ticking = setInterval(() => {
    const left = Math.max(0, ends - performance.now());
    clock.value = left;
    clock.nextElementSibling.textContent = Math.ceil(left / 1000);
    clock.parentElement.classList.toggle("short", left < 5000);
    if (left === 0) form.requestSubmit();
  }, 50);
  form.addEventListener("submit", () => clearInterval(ticking));
}

// Typing an amount says Pay, and Pay asks for an amount.
document.addEventListener("input", ({ target }) => {
  const calls = target.closest(".calls");
  if (!calls) return;
  const amount = calls.querySelector("[inputmode]");
  const pay = calls.querySelector("[value=win]");
  if (target === amount) pay.checked = true;
  else if (target === pay) amount.focus();
  else amount.value = "";
});
