// Keeps a table's unsent steps on the tablet's disk. IndexedDB writes them there at once, where
// localStorage may wait for a minute, which is long enough for a battery to die.

const TABLE = location.pathname;
// Where the first release kept them.
const OLD_KEY = `queue:${TABLE}`;

const done = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request.onerror = request.onabort = () => reject(request.error);
  });

let database;

async function transaction(mode) {
  database ??= open();
  return (await database).transaction("queues", mode, { durability: "strict" });
}

async function open() {
  const opening = indexedDB.open("tablet", 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore("queues");
  return done(opening);
}

// Writes land in the order that they were asked for.
export async function save(queue) {
  try {
    const writing = await transaction("readwrite");
    writing.objectStore("queues").put(queue, TABLE);
    await done(writing);
  } catch (error) {
    database = null; // a browser may close it while the tablet sleeps
    throw error;
  }
}

export async function load() {
  const reading = await transaction("readonly");
  const kept = (await done(reading.objectStore("queues").get(TABLE))) ?? { steps: [], refusals: [] };
  const old = JSON.parse(localStorage.getItem(OLD_KEY));
  if (!old) return kept;
  const isNew = ({ id }) => !old.steps.some((step) => step.id === id);
  const both = {
    ...kept,
    steps: [...old.steps, ...kept.steps.filter(isNew)],
    refusals: [...old.refusals, ...kept.refusals],
    version: old.steps.length ? old.version : kept.version,
  };
  await save(both);
  localStorage.removeItem(OLD_KEY);
  return both;
}
