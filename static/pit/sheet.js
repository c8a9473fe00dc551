// Prints the replay on one page, shrinking a long round until it fits.
// What both A4 and Letter leave inside their margins, in CSS pixels.
const PAGE = { width: 700, height: 940 };
const replay = document.getElementById("replay");

addEventListener("beforeprint", () => {
  replay.classList.add("sheet");
  for (let zoom = 1; zoom > 0.1; zoom *= 0.96) {
    Object.assign(replay.style, { zoom, width: `${PAGE.width / zoom}px` });
    if (replay.getBoundingClientRect().height <= PAGE.height) break;
  }
});

addEventListener("afterprint", () => {
  replay.classList.remove("sheet");
  replay.removeAttribute("style");
});
