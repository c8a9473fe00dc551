// Sends steps one at a time, in order, until each is answered. They wait on the tablet's disk, so a
// reload or a dead battery loses none; each has its own id, so sending one twice is harmless.
import { ask } from "./server.js";
import * as store from "./store.js";

const RETRY_MS = 1500;
// One lost packet must not take the keys from under a dealer's fingers.
const GRACE_MS = 3000;
// A step that the server has failed on so often is not going to be taken.
const TRIES = 3;

const pause = (ms = RETRY_MS) => new Promise((resume) => setTimeout(resume, ms));

// crypto.randomUUID needs TLS, which a pit's own network may not have.
export const newId = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (n) => n.toString(16).padStart(2, "0")).join("");

export class Queue {
  // `saved` is from store.js. `listener` hears `changed()`, `answered(screen, stepTaken)` and
  // `refused(message, step)`.
  constructor(saved, version, listener) {
    this.listener = listener;
    this.steps = saved.steps.map((step) => ({ ...step, waited: true }));
    // Refused steps on their way to the pit.
    this.refusals = saved.refusals;
    // The table's version that the next step was entered against.
    this.version = this.steps.length ? saved.version : version;
    // The round, if any, that may have been paid without the server's knowing.
    this.maybePaid = saved.maybePaid;
    this.down = false; // the last request got no answer
    this.gone = false; // nor has any for a while
    this.trouble = ""; // why, if it was not the network
    this.failures = 0; // how often the server has failed on the first step
    this.unsaved = false; // the tablet's disk refused the last write
    this.sending = false;
    this.reporting = false;
    this.answeredAt = -Infinity;
  }

  get idle() {
    return !this.sending && !this.steps.length;
  }

  get unsent() {
    return this.steps.length + this.refusals.length;
  }

  get stuck() {
    return this.failures >= TRIES;
  }

  add(kind, data, { round, dealer }) {
    this.steps.push({ id: newId(), kind, data, round, by: dealer, waited: this.down });
    this.save();
    this.send();
  }

  async send() {
    this.report();
    if (this.sending) return;
    this.sending = true;
    try {
      while (this.steps.length) {
        // Once the round is on paper, what the server cannot take must not hold up its slip.
        if (this.stuck && this.steps[0].kind !== "slip" && this.steps.some(({ kind }) => kind === "slip")) this.setAside();
        if (!(await this.sendStep())) await pause();
      }
    } finally {
      this.sending = false;
    }
  }

  // Waits until every step has been answered, or the server is out of reach.
  async sent() {
    while (this.steps.length && !this.down) await pause(30);
  }

  // For a step that cannot wait, such as one with a PIN, which is never stored.
  async sendNow(kind, data, id) {
    if (!this.idle) return { error: "Earlier steps are still unsent. Try again in a moment." };
    this.sending = true;
    const answer = await this.post(`steps/${kind}/`, { ...data, id, version: this.version });
    this.sending = false;
    if (answer.screen && !answer.error) this.version = answer.version;
    this.send(); // whatever was entered meanwhile
    return answer;
  }

  async sendStep() {
    const step = this.steps[0];
    const entered = step.waited ? { entered_by: step.by } : {};
    const answer = await this.post(`steps/${step.kind}/`, { ...step.data, ...entered, id: step.id, version: this.version });
    if (step !== this.steps[0]) return true; // the dealer has set it aside meanwhile
    if (!answer.screen) {
      for (const waiting of this.steps) waiting.waited = true;
      this.failures = answer.failed ? this.failures + 1 : 0;
      this.listener.changed();
      return false;
    }
    this.failures = 0;
    this.answeredAt = performance.now();
    if (answer.error) {
      this.refuse(step, answer);
    } else {
      this.version = answer.version;
      this.steps.shift();
      this.save();
      this.listener.answered(answer.screen, step);
    }
    return true;
  }

  // What was entered after a refused step was entered against a table that never was.
  refuse(step, { error, screen }) {
    const forThePit = step.waited || this.steps.length > 1 || step.kind === "slip";
    this.drop(forThePit && error);
    this.listener.answered(screen, null);
    this.listener.refused(forThePit ? `${error} What was unsent is kept for the pit.` : error, step);
  }

  // Gives up on the steps that the server keeps failing on.
  setAside() {
    this.drop(`The server failed on this: ${this.trouble}`);
    this.failures = 0;
    this.listener.changed();
  }

  // Empties the queue, but for a slip further on: its number has been given to paper. With a
  // reason, what is dropped goes to the pit.
  drop(reason) {
    const slip = this.steps.slice(1).find(({ kind }) => kind === "slip");
    const dropped = this.steps.filter((step) => step !== slip);
    const steps = dropped.map(({ id, kind, data, round, by }) => ({ id, kind, data, round, entered_by: by }));
    this.maybePaid = dropped.find(({ kind }) => kind === "pay")?.round ?? this.maybePaid;
    if (reason) this.refusals.push({ reason: reason.slice(0, 500), steps });
    this.steps = slip ? [{ ...slip, data: { round: slip.round } }] : [];
    this.save();
    this.report();
  }

  // Beside the steps, so that play never waits for it.
  async report() {
    if (this.reporting) return;
    this.reporting = true;
    while (this.refusals.length) {
      if ((await ask("refused/", this.refusals[0])).screen) {
        this.refusals.shift();
        this.save();
        this.listener.changed();
      } else await pause();
    }
    this.reporting = false;
  }

  async post(path, body) {
    const answer = await ask(path, body);
    if (answer.signedOut) await this.goToSignIn();
    this.setDown(!answer.screen, answer.error);
    return answer;
  }

  // The server sends this page to its PIN pad, and the queue outlives that. It never returns.
  async goToSignIn() {
    await this.saved;
    location.reload();
    await new Promise(() => {});
  }

  setDown(down, trouble = "") {
    this.trouble = down ? trouble : "";
    if (this.down !== down) {
      this.down = down;
      this.gone = false;
      clearTimeout(this.grace);
      if (down) this.grace = setTimeout(() => this.giveUp(), GRACE_MS);
    }
    this.listener.changed();
  }

  giveUp() {
    this.down = this.gone = true;
    this.listener.changed();
  }

  noteMaybePaid(round) {
    if (this.maybePaid === round) return;
    this.maybePaid = round;
    this.save();
  }

  save() {
    const { steps, refusals, version, maybePaid } = this;
    const note = (unsaved) => {
      if (this.unsaved === unsaved) return;
      this.unsaved = unsaved;
      this.listener.changed();
    };
    this.saved = store.save({ steps, refusals, version, maybePaid }).then(() => note(false), () => note(true));
  }
}
