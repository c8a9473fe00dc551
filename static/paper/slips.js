// Printing again must not repeat these numbers.
addEventListener("afterprint", () => location.reload());
