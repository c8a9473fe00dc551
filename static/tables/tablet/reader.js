// Asks the server to read the cards. That is no step: it is never queued, and the pad never waits for it.
import * as camera from "./camera.js";
import { ask, NO_NETWORK } from "./server.js";

const NO_ANSWER = "The server did not answer.";

let current = null;

export const isBusy = () => current !== null;

// The dealer has gone on without it, so its answer must not take the screen.
export const giveUp = () => (current = null);

// Gives the server's reading or an {error}, and null if it was given up. A hand-held camera reads `seat`.
export async function read({ kind, read_url: url }, seat, queue) {
  if (queue.down) return { error: NO_NETWORK };
  const mine = (current = {});
  const { picture, error } = camera.isOnTablet ? await camera.take() : { picture: new Blob() };
  // The server must have had the dice first.
  if (picture) await queue.sent();
  if (current !== mine) return null;
  const answer = picture ? await ask(kind === "hand" ? `${url}?seat=${seat}` : url, picture) : { error };
  if (current !== mine) return null;
  current = null;
  return answer.hands ? answer : { error: NO_ANSWER, ...answer };
}

// Gives the pit a picture to mark the boxes on. It says why, if it could not.
export async function sendView({ view_url: url }) {
  const { picture, error } = await camera.take();
  const answer = picture ? await ask(url, picture) : { error };
  return answer.status === 204 ? "" : (answer.error ?? NO_ANSWER);
}
