// Talks to `knuckle label`.

import { Refusal, sendChange } from "/static/shared/changes.js";
import { notify } from "./state.js";

const linked = (name) => new URLSearchParams(location.hash.slice(1)).get(name);
const token = linked("token");
const headers = token ? { Authorization: `Bearer ${token}` } : {};
const SILENT = "knuckle label does not answer. Start it again to go on.";

export const linkedPicture = linked("picture");
addEventListener("hashchange", () => location.reload());

/** An address under /api. `query` is a list of pairs, and those without a value are left out. */
export function address(path, query = []) {
  const pairs = [...query, ["token", token]].filter(([, value]) => value != null);
  return `/api/${path}${pairs.length ? "?" : ""}${new URLSearchParams(pairs)}`;
}

export async function get(path, query) {
  const response = await fetch(address(path, query), { headers }).catch(() => Promise.reject(new Error(SILENT)));
  const answer = await response.json().catch(() => ({}));
  if (response.ok) return answer;
  throw new Refusal(response.status, answer.message);
}

const onWaiting = (isWaiting) => notify(isWaiting ? `Not saved yet: ${SILENT}` : null, "lasting");

/** `seen` names what the change was meant for. */
export const post = (path, body = {}, seen = null) => sendChange(address(path), { body, seen, headers, onWaiting });
