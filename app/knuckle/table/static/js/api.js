// Talks to the table. The token goes in a header, so events and pictures are fetched rather than linked to.

import { recall, remember } from "./memory.js";

const RETRY_MS = 1000;
const SILENCE_MS = 25000; // the table sends something every ten seconds

function findToken() {
  const scanned = new URLSearchParams(location.hash.slice(1)).get("token");
  if (scanned && remember("token", scanned)) history.replaceState(null, "", location.pathname);
  return scanned ?? new URLSearchParams(location.search).get("token") ?? recall("token");
}

const token = findToken();
addEventListener("hashchange", () => location.reload());

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

async function ask(path, options = {}) {
  const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
  const response = await fetch(`/api/page/${path}`, { headers, ...options }).catch(() => {
    throw new Error("The table does not answer. Trying again…");
  });
  if (response.ok) return response;
  const { message } = await response.json().catch(() => ({ message: `The table failed (${response.status}).` }));
  throw new Error(message);
}

export const get = async (path) => (await ask(path)).json();
export const post = async (path, body = {}) => (await ask(path, { method: "POST", body: JSON.stringify(body) })).json();
export const download = async (path) => URL.createObjectURL(await (await ask(path)).blob());

export async function loadPicture(image, path) {
  const address = await download(path);
  image.src = address;
  await image.decode().finally(() => URL.revokeObjectURL(address));
}

async function listen(onView) {
  const line = new AbortController();
  const reader = (await ask("events", { signal: line.signal })).body.getReader();
  const decoder = new TextDecoder();
  let text = "";
  try {
    for (;;) {
      const timer = setTimeout(() => line.abort(), SILENCE_MS);
      const { value, done } = await reader.read().catch(() => ({ done: true }));
      clearTimeout(timer);
      if (done) throw new Error("The table does not answer. Trying again…");
      const events = (text + decoder.decode(value, { stream: true })).split("\n\n");
      text = events.pop();
      const data = events.join("\n").split("\n").filter((row) => row.startsWith("data: ")).pop();
      if (data) onView(JSON.parse(data.slice("data: ".length)));
    }
  } finally {
    line.abort();
  }
}

/** Calls `onView` with the table and this browser's rights after every change, and reconnects for ever. */
export async function follow(onView, onLost) {
  for (;;) {
    try {
      const hello = await get("hello");
      await listen((view) => onView({ ...hello, ...view }));
    } catch (error) {
      onLost(error.message);
    }
    await sleep(RETRY_MS);
  }
}
