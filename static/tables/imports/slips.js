// Printing again must not repeat these numbers. A reload could cut off the printing itself.
addEventListener("afterprint", async () => {
  const numbersIn = (page) => page.querySelectorAll(".round-id b");
  for (const number of numbersIn(document)) number.textContent = "";
  const page = await (await fetch(location.href)).text();
  const fresh = numbersIn(new DOMParser().parseFromString(page, "text/html"));
  numbersIn(document).forEach((number, place) => (number.textContent = fresh[place]?.textContent));
});
