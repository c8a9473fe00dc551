// One request to the server, and the true cause when it brings no answer.

const TIMEOUT_MS = 8000;
// With any other status, it is this request that the server cannot take.
const PASSING = [429, 502, 503, 504, 507];

export const NO_NETWORK = "This needs the network, which is down.";

// `body` is a picture, or data to send as JSON. Gives `status` and the JSON that came with it.
// With no connection, `status` is 0.
export async function ask(path, body) {
  const isPicture = body instanceof Blob;
  const headers = {
    Accept: "application/json",
    "Content-Type": isPicture ? "image/jpeg" : "application/json",
    "X-CSRFToken": document.cookie.match(/csrftoken=(\w+)/)?.[1],
  };
  const post = body && { method: "POST", body: isPicture ? body : JSON.stringify(body) };
  const options = { headers, signal: AbortSignal.timeout(TIMEOUT_MS), ...post };
  let response, text;
  try {
    response = await fetch(path, options);
    text = await response.text();
  } catch {
    return { status: 0 };
  }
  return read(response.status, response.headers.get("Content-Type"), text);
}

export function read(status, type, text) {
  const isJson = type?.includes("json");
  return {
    ...(isJson ? JSON.parse(text) : { error: `The server could not answer (error ${status}).` }),
    status,
    // The session has ended, or someone else has signed in on this browser.
    signedOut: status === 401 || (status === 403 && !isJson),
    failed: status >= 400 && !PASSING.includes(status),
  };
}
