// A refresh between a press and its release would replace the button and lose the tap.
document.addEventListener("htmx:beforeSwap", (event) => {
  if (document.querySelector("#floor :is(a, button):active")) event.preventDefault();
});
