// Sends steps one at a time, in order, until each is answered. They wait in localStorage, so a
// reload or a dead battery loses none; each has its own id, so sending one twice is harmless.

const STORED_AS = `queue:${location.pathname}`;
const RETRY_MS = 1500;
export const TIMEOUT_MS = 8000;
// One lost packet must not take the keys from under a dealer's fingers.
const GRACE_MS = 3000;

// crypto.randomUUID needs TLS, which a pit's own network may not have.
export const newId = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (n) => n.toString(16).padStart(2, "0")).join("");

export class Queue {
  // `listener` hears `changed()`, `answered(screen, stepTaken)` and `refused(message)`.
  constructor(version, listener) {
    this.listener = listener;
    const saved = JSON.parse(localStorage.getItem(STORED_AS));
    this.steps = saved?.steps ?? [];
    // Refused steps on their way to the pit.
    this.refusals = saved?.refusals ?? [];
    // The table's version that the next step was entered against.
    this.version = this.steps.length ? saved.version : version;
    this.down = false; // the last request got no answer
    this.gone = false; // nor has any for a while
    this.trouble = ""; // why, if the server could say
    this.sending = false;
    this.answeredAt = -Infinity;
  }

  get idle() {
    return !this.sending && !this.unsent;
  }

  get unsent() {
    return this.steps.length + this.refusals.length;
  }

  add(kind, data, round) {
    this.steps.push({ id: newId(), kind, data, round });
    this.save();
    this.send();
  }

  async send() {
    if (this.sending) return;
    this.sending = true;
    try {
      while (this.unsent) {
        if (await (this.refusals.length ? this.sendRefusal() : this.sendStep())) continue;
        await new Promise((resume) => setTimeout(resume, RETRY_MS));
      }
    } finally {
      this.sending = false;
    }
  }

  // For a step that cannot wait, such as one with a PIN, which is never stored.
  async sendNow(kind, data, id) {
    if (!this.idle) return { error: "Earlier steps are still unsent. Try again in a moment." };
    this.sending = true;
    const answer = await this.post(`steps/${kind}/`, { ...data, id, version: this.version });
    this.sending = false;
    if (answer && !answer.error) this.version = answer.version;
    this.send(); // whatever was entered meanwhile
    return answer;
  }

  async sendStep() {
    const step = this.steps[0];
    const answer = await this.post(`steps/${step.kind}/`, { ...step.data, id: step.id, version: this.version });
    if (!answer) {
      step.waited = true;
      this.save();
      return false;
    }
    this.version = answer.version;
    this.answeredAt = performance.now();
    // What was entered after a refused step was entered against a table that never was.
    const done = this.steps.splice(0, answer.error ? this.steps.length : 1);
    const keep = answer.error && (step.waited || done.length > 1);
    if (keep) {
      const steps = done.map(({ id, kind, data, round }) => ({ id, kind, data, round }));
      this.refusals.push({ reason: answer.error.slice(0, 500), steps });
    }
    this.save();
    this.listener.answered(answer.screen, answer.error ? null : step);
    if (answer.error) this.listener.refused(keep ? `${answer.error} What was unsent is kept for the pit.` : answer.error);
    return true;
  }

  async sendRefusal() {
    if (!(await this.post("refused/", this.refusals[0]))) return false;
    this.refusals.shift();
    this.save();
    this.listener.changed();
    return true;
  }

  // The server's answer, or null if there was none to trust.
  async post(path, body) {
    let answer = null;
    this.trouble = "";
    try {
      const response = await fetch(path, {
        method: "POST",
        headers: { "Content-Type": "application/json", "X-CSRFToken": document.cookie.match(/csrftoken=(\w+)/)?.[1] },
        body: JSON.stringify(body),
        signal: AbortSignal.timeout(TIMEOUT_MS),
      });
      // Signed out, or someone else has signed in on this browser. The queue outlives the reload.
      const isJson = response.headers.get("Content-Type")?.includes("json");
      if (response.status === 401 || (response.status === 403 && !isJson)) location.reload();
      const said = await response.json();
      if (said.screen) answer = { ...said, status: response.status };
      else this.trouble = said.error ?? "";
    } catch {
      // No connection, or something other than the server answered.
    }
    this.setDown(!answer);
    return answer;
  }

  setDown(down) {
    if (this.down === down) return;
    this.down = down;
    this.gone = false;
    clearTimeout(this.grace);
    if (down) this.grace = setTimeout(() => this.giveUp(), GRACE_MS);
    this.listener.changed();
  }

  giveUp() {
    this.down = this.gone = true;
    this.listener.changed();
  }

  save() {
    const { steps, refusals, version } = this;
    localStorage.setItem(STORED_AS, JSON.stringify({ steps, refusals, version }));
  }
}
