// The history: any move shows its picture and can be corrected.

import { get } from "./api.js";
import { button, html } from "/static/shared/dom.js";
import { pad, typedLine } from "./pad.js";
import { throwOf } from "/static/shared/pieces.js";
import { colourOf } from "./scoreboard.js";
import { act, openSheet, picture } from "./sheet.js";
import { table } from "./table.js";

export function disputes(move) {
  return [
    move.other_thrower && button(`This was ${move.other_thrower}'s`, () => act(`moves/${move.key}/insert`, { move: table.game.banking_move })),
    button(move.is_throw ? "Doesn't count" : "Take it out", () => act(`moves/${move.key}/delete`)),
  ];
}

const result = (move) => (move.illegal ? `No longer counts: ${move.illegal}` : move.lines.join(" · "));

export async function openMove(key) {
  const move = await get(`moves/${key}`);
  const correct = (line) => act(`moves/${key}/correct`, { move: line });
  const insert = (line) => act(`moves/${key}/insert`, { move: line });
  openSheet(
    `Move ${move.number}: ${move.move}`,
    html("p.hint", {}, result(move)),
    move.arrival && picture(`arrivals/${move.arrival}/whole`, "The tray after this throw"),
    table.may_play && [
      html("h3", {}, "It was really"),
      move.is_throw ? pad({ ...table.game.expects, kept: [] }, correct) : typedLine("Type the move", "Play", correct),
      html("div.row", {}, disputes(move)),
      typedLine("A move missed before this", "Insert", insert),
    ],
  );
}

function moveRow(move) {
  const content = [
    html("span.number", {}, String(move.number)),
    move.is_throw ? throwOf(table.game.expects.pieces, move.move) : move.illegal && html("span.typed", {}, move.move),
    html("span.result", {}, result(move)),
  ];
  const attributes = { is: { illegal: move.illegal }, style: colourOf(table.game, move.player), "data-move": move.number };
  return html("li", {}, button(content, () => openMove(move.key), "move", attributes));
}

export const moveList = (moves) => html("ol.moves", {}, [...moves].reverse().map(moveRow));

function withEarlier(moves) {
  const more = button("Earlier moves", async () => more.replaceWith(...withEarlier(await get(`moves?before=${moves[0].number}`))));
  return moves[0]?.number > 1 ? [moveList(moves), more] : [moveList(moves)];
}

export function openHistory() {
  const { history } = table.game;
  openSheet("Moves", html("p.hint", {}, history.length ? "Tap a move to see or correct it." : "None yet."), withEarlier(history));
}
