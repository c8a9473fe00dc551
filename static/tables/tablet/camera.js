// The tablet's own camera, or one attached to it: keeps it running, and takes its pictures.

const STORED_AS = "camera";
// The largest picture that the server takes.
const LONG_SIDE = 4096;
const SHORT_SIDE = 3072;
const PROBLEMS = {
  NotAllowedError: "This browser was not allowed to use the camera.",
  NotFoundError: "No camera is connected.",
  OverconstrainedError: "The chosen camera is not connected.",
};

const video = document.querySelector("#viewfinder video");
const choices = document.getElementById("cameras");
let stream = null;
let problem = "";
let starting = null;

const track = () => stream?.getVideoTracks()[0];
const isLive = () => track()?.readyState === "live";

// Whether this table's pictures come from the tablet.
export const isOnTablet = video !== null;

export function start() {
  if (isOnTablet && !isLive()) starting ??= connect().finally(() => (starting = null));
  return starting;
}

async function connect() {
  if (!navigator.mediaDevices) return show("A camera needs an https:// address.");
  const chosen = localStorage.getItem(STORED_AS);
  const which = chosen ? { deviceId: { exact: chosen } } : { facingMode: "environment" };
  // A whole table needs every pixel that the camera has.
  const [width, height] = video.dataset.kind === "mounted" ? [3840, 2160] : [1920, 1080];
  show("The camera has not started.");
  try {
    stream = await navigator.mediaDevices.getUserMedia({ video: { ...which, width, height, resizeMode: "none" } });
    track().addEventListener("ended", () => show("The camera has stopped."));
    show("");
  } catch (error) {
    show(PROBLEMS[error.name] ?? "The camera would not start. Another app may be using it.");
  }
  await listCameras();
}

function show(cause) {
  problem = cause;
  for (const view of document.querySelectorAll("video")) view.srcObject = cause ? null : stream;
  document.getElementById("camera-problem").textContent = cause;
  document.body.classList.toggle("no-picture", Boolean(cause));
}

async function listCameras() {
  const devices = await navigator.mediaDevices.enumerateDevices();
  const cameras = devices.filter(({ kind, deviceId }) => kind === "videoinput" && deviceId);
  const keys = cameras.map(({ deviceId, label }, place) => {
    const key = Object.assign(document.createElement("button"), { type: "button", className: "key" });
    key.textContent = label || `Camera ${place + 1}`;
    key.setAttribute("aria-pressed", isLive() && deviceId === track().getSettings().deviceId);
    key.addEventListener("click", () => choose(deviceId));
    return key;
  });
  choices.replaceChildren(...keys);
}

async function choose(deviceId) {
  await starting;
  localStorage.setItem(STORED_AS, deviceId);
  track()?.stop();
  start();
}

// Gives {picture}, a JPEG of what the camera sees now, or {error}.
export async function take() {
  if (!isLive()) {
    const error = problem;
    start(); // for the next time: this tap must not wait on a question about permission
    return { error };
  }
  // A view that is paused or muted still holds its last frame, which may be of another round.
  if (track().muted || video.paused || !video.videoWidth) {
    video.play().catch(() => {});
    return { error: "The camera has no picture yet." };
  }
  const { videoWidth: width, videoHeight: height } = video;
  const scale = Math.min(1, LONG_SIDE / Math.max(width, height), SHORT_SIDE / Math.min(width, height));
  const canvas = Object.assign(document.createElement("canvas"), { width: width * scale, height: height * scale });
  canvas.getContext("2d").drawImage(video, 0, 0, canvas.width, canvas.height);
  return { picture: await new Promise((taken) => canvas.toBlob(taken, "image/jpeg", 0.88)) };
}

if (isOnTablet) {
  navigator.mediaDevices?.addEventListener("devicechange", () => start() ?? listCameras());
  document.addEventListener("visibilitychange", () => document.hidden || start());
}
