// Everything that is wanted now and then: players, past games, the tray, and inviting others.

import { download, get } from "./api.js";
import { openCalibration } from "./calibration.js";
import { rematch } from "./controls.js";
import { button, html, titled } from "/static/shared/dom.js";
import { openFairness } from "./fairness.js";
import { openHistory } from "./moves.js";
import { typedLine } from "./pad.js";
import { openSetup } from "./setup.js";
import { act, openSheet, picture } from "./sheet.js";
import { play, playAnyTime, quoted, table } from "./table.js";
import { openTeaching } from "./teaching.js";

const EXPORTS = [["Notation", "notation", "txt"], ["JSON", "json", "json"], ["CSV", "csv", "csv"]];

function openPlayers() {
  const seat = ({ name }) => html("li.line", {}, html("bdi", {}, name), button("Leave", () => playAnyTime(`leave ${quoted(name)}`)));
  openSheet(
    "Players",
    html("ol.seats", {}, table.game.players.filter((player) => !player.out).map(seat)),
    typedLine("Another player's name", "Join", (name) => playAnyTime(`join ${quoted(name)}`), { maxlength: 60 }),
  );
}

function pastGame(game) {
  const save = async (form, suffix) =>
    html("a", { href: await download(`games/${game.id}/${form}`), download: `knuckle-${game.id}.${suffix}` }).click();
  const started = new Date(game.started).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const result = game.winners.length ? `won by ${game.winners.join(", ")}` : game.over ? "no winner" : "unfinished";
  return html(
    "li.past",
    {},
    html("b", {}, `${titled(game.game)}, ${result}`),
    html("span.hint", {}, `${started} · ${game.players.map(({ name, score }) => `${name} ${score}`).join(", ")}`),
    html(
      "div.row",
      {},
      table.may_play && game.id !== table.game?.id && button("Open", () => act(`games/${game.id}`)),
      EXPORTS.map(([label, ...form]) => button(label, () => save(...form), "quiet")),
    ),
  );
}

async function openPastGames() {
  const games = await get("games");
  openSheet("Past games", games.length ? html("ol.seats", {}, games.map(pastGame)) : html("p.hint", {}, "None yet."));
}

function openInvitation() {
  const code = (link, caption) => html("figure", {}, picture(`qr/${link}`, `QR code: ${caption}`), html("figcaption", {}, caption));
  openSheet(
    "Invite",
    table.lan
      ? html("div.codes", {}, code("play", "Scan to play"), code("view", "Scan to watch"))
      : html("p.hint", {}, "Only this computer can reach the table. Start it with --lan to let phones in."),
    html("h3", {}, "Overlay for streaming"),
    html("input", { readonly: true, value: table.links.overlay, "aria-label": "The overlay's address" }),
  );
}

export function openMenu() {
  const { game, may_play, camera } = table;
  const inPlay = may_play && game && !game.over;
  const entries = [
    game && button("Moves", openHistory),
    may_play && game && button("Undo the last move", () => play("undo")),
    inPlay && [button("Skip this turn", () => play("skip")), button("Leave or join", openPlayers)],
    may_play && [game && button("Rematch", rematch), button("Another game", openSetup)],
    button("Past games", openPastGames),
    game && button("Is it loaded?", openFairness),
    may_play && camera && button("Teach your pieces", openTeaching),
    may_play && [camera && button("Tray", openCalibration), button("Invite", openInvitation)],
  ];
  openSheet("Menu", html("div.menu", {}, entries));
}
