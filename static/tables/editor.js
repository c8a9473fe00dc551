// What is typed into a draft is never lost by leaving. A tab saves it first, and any other way out
// but Cancel asks.

const form = document.querySelector("form[data-unsaved]");
let unsaved = form?.dataset.unsaved === "yes";

form?.addEventListener("input", () => (unsaved = true));
form?.addEventListener("submit", () => (unsaved = false));

document.addEventListener("click", (event) => {
  if (event.target.closest("[data-cancel]")) unsaved = false;
  const tab = event.target.closest(".tabs a");
  if (!tab || !unsaved) return;
  event.preventDefault();
  const next = Object.assign(document.createElement("button"), { name: "next", value: tab.pathname, hidden: true });
  form.append(next);
  form.requestSubmit(next);
});

window.addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
