// Meet your pieces: the page shows each face or pose, the player sets the pieces so, and the table learns them.

import { button, byId, fill, html, titled } from "/static/shared/dom.js";
import { describe, piece } from "/static/shared/pieces.js";
import { get, post, table, take } from "../api.js";
import { showLive } from "../live.js";
import { closeSheet, complain, openSheet, picture } from "../sheet.js";

const ROUNDS = 2; // the second is only for what the table is not yet sure of

/** Setting the pieces must not score, so the game is paused for as long as the sheet is open. */
async function pauseMeanwhile(change) {
  if (table.game.paused || table.game.over) return;
  take(await change("pause", { paused: true }));
  const playOn = async () => take(await change("pause", { paused: false }));
  if (byId("sheet").open) byId("sheet").addEventListener("close", playOn, { once: true });
  else await playOn();
}

function instruction(kind, value, round) {
  if (round > 1) return "Once more, in other places and turned another way.";
  return describe(kind, value) ?? "If they have symbols, turn up the one that is to count as this.";
}

export async function openMeeting() {
  const seen = table.seen.game;
  const change = (path, body) => post(path, body, { seen });
  const { kind, values } = await get("teaching");
  if (!kind) return complain("The table can only meet one kind of piece at a time, and one that the camera reads.");

  const [task, answers, last] = [html("div.task", { role: "status" }), html("div.row"), html("div.met")];
  const live = html("img.picture", { alt: "The tray, live" });
  const shown = new Set();

  /** Waits until the pieces have been shown so, or the player skips. */
  function ask(value, round, place) {
    fill(task, piece(kind, value), html("p", {}, html("small", {}, place), html("b", {}, "Set all your pieces like this, apart"), instruction(kind, value, round)));
    return new Promise((done) => {
      const ready = button("They lie like this", () => show(value, ready).then(done), "primary");
      fill(answers, ready, button("Skip", done));
    });
  }

  async function show(value, ready) {
    for (const control of answers.children) control.disabled = true;
    ready.textContent = "Looking…";
    try {
      const pictures = await change("teaching/show", { value: String(value) });
      for (const id of pictures) shown.add(id);
      fill(last, html("p.hint", {}, `Learnt as ${titled(value)}. Tap any that is wrong.`), html("div.row", {}, pictures.map(closeUp)));
    } finally {
      for (const control of answers.children) control.disabled = false;
      ready.textContent = "They lie like this";
    }
  }

  function closeUp(id, at) {
    const takeBack = () => change("teaching/take-back", { picture: id }).then(() => it.remove());
    const it = button(picture(`teaching/close-up?picture=${encodeURIComponent(id)}`, ""), takeBack, "", { "aria-label": `Take back piece ${at + 1}` });
    return it;
  }

  async function goRound(wanted, first, final) {
    for (let round = first; round <= final && wanted.length > 0; round += 1) {
      for (const [at, value] of wanted.entries()) await ask(value, round, `${at + 1} of ${wanted.length}`);
      fill(answers);
      wanted = await change("teaching/unsure", { pictures: [...shown] });
    }
    const more = wanted.length > 0 && `It may still ask about ${wanted.map(titled).join(", ")}, and learns from each answer.`;
    fill(task, html("p", {}, html("b", {}, shown.size ? "The table knows your pieces" : "Nothing was shown"), more));
    fill(answers, button("Play", closeSheet, "primary"), more && button("Show those again", () => goRound(wanted, ROUNDS, ROUNDS)));
  }

  openSheet("Meet your pieces", html("div.teaching", {}, task, live, answers, last));
  showLive(live, () => true, "teaching/live");
  await pauseMeanwhile(change);
  await goRound(values, 1, ROUNDS);
}
