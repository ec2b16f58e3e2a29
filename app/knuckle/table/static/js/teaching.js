// Teaches the camera these very pieces, from the throws that the players settled or corrected.

import { get, post, sleep } from "./api.js";
import { button, html, redraw } from "/static/shared/dom.js";
import { openSheet } from "./sheet.js";

const POLL_MS = 1500;

function outcomeLines({ error, before, after, used }) {
  if (error) return html("p", {}, `Teaching failed: ${error}`);
  if (!after) return html("p", {}, "The throws were too alike to check the result, so nothing has changed.");
  return [
    html("p", {}, `Pieces read right in the throws kept back: ${before.pieces_right} of ${before.pieces} before, ${after.pieces_right} of ${after.pieces} after.`),
    html("p", {}, html("b", {}, used ? "The camera now reads with what it learnt." : "It did worse, so nothing has changed.")),
  ];
}

function offer({ kind, busy, throws, least_throws, taught, outcome }, ask) {
  if (busy) return html("p", { role: "status" }, "Learning. This takes a minute or a few, and you can play on.");
  if (!kind) return html("p.hint", {}, "Start a game first. For pieces of another kind, see knuckle teach.");
  const enough = throws >= least_throws;
  return [
    outcome && outcomeLines(outcome),
    html("p.hint", {}, `The camera can learn from each throw that you settle or correct. So far: ${throws}${enough ? "" : ` of the ${least_throws} that it needs`}.`),
    html(
      "div.row",
      {},
      button("Teach", () => ask("start"), "", { disabled: !enough }),
      taught && button("Forget what was taught", () => ask("forget"), "quiet"),
    ),
  ];
}

export async function openTeaching() {
  const body = html("div.teaching");
  const ask = (verb) => post(`teaching/${verb}`).then(follow);
  async function follow() {
    while (body.isConnected) {
      const status = await get("teaching");
      redraw(body, status, () => offer(status, ask));
      if (!status.busy) return;
      await sleep(POLL_MS);
    }
  }
  openSheet("Teach your pieces", body);
  await follow();
}
