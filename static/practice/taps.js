import { dropBounces } from "../tables/taps.js";

// Next takes the place of Set, and Deal that of Play. Cards may be tapped as fast as one likes.
dropBounces((key) => (key.closest(".moves") ? "moves" : null));
