// A running total for the people who count. The server adds the chips up again.
const dollars = new Intl.NumberFormat("en-US", { style: "currency", currency: "USD" });

function showTotal() {
  let cents = 0;
  for (const input of document.querySelectorAll("[data-cents]")) {
    cents += Math.round(Number(input.value.replace(/[$,]/g, "")) * input.dataset.cents);
  }
  const total = document.querySelector("[data-total]");
  if (total) total.value = Number.isFinite(cents) ? dollars.format(cents / 100) : "—";
}

document.addEventListener("input", showTotal);
showTotal();
