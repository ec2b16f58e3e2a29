// Talks to `knuckle label`.

const token = new URLSearchParams(location.hash.slice(1)).get("token");
addEventListener("hashchange", () => location.reload());

/** An address under /api. `query` is a list of pairs, and those without a value are left out. */
export function address(path, query = []) {
  const pairs = [...query, ["token", token]].filter(([, value]) => value != null);
  return `/api/${path}${pairs.length ? "?" : ""}${new URLSearchParams(pairs)}`;
}

async function ask(url, options = {}) {
  const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
  const response = await fetch(url, { headers, ...options }).catch(() => {
    throw new Error(`${options.method ? "Not saved: " : ""}knuckle label does not answer. Start it again to go on.`);
  });
  const answer = await response.json().catch(() => ({}));
  if (response.ok) return answer;
  throw Object.assign(new Error(answer.message ?? `That failed (${response.status}).`), { status: response.status });
}

export const get = (path, query) => ask(address(path, query));
export const post = (path, body = {}) => ask(address(path), { method: "POST", body: JSON.stringify(body) });
