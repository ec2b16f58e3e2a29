// The latest throw, its call, and the one-tap answers to "that's not right".

import { button, byId, html, redraw } from "./dom.js";
import { disputes, openMove } from "./moves.js";
import { throwOf } from "./pieces.js";
import { colourOf } from "./scoreboard.js";
import { table } from "./table.js";

function call(game) {
  const last = game.history.filter((move) => !move.illegal).pop();
  const [first, ...rest] = last?.lines.length ? last.lines : [game.expects.prompt];
  return [html("p", { is: { long: first.length > 60 } }, first), rest.length > 0 && html("p.more", {}, rest.join(" · "))];
}

export function drawStage(game) {
  const { latest } = game;
  redraw(byId("thrown"), [game.id, latest?.key, latest?.move, latest?.player], () =>
    latest && [html("bdi.thrower", { style: colourOf(game, latest.player) }, latest.player), throwOf(game.expects.pieces, latest.move)],
  );
  redraw(byId("call"), [game.history.slice(-1), game.expects.prompt], () => call(game));
  redraw(byId("doubts"), [latest, table.may_play], () =>
    latest && table.may_play && [disputes(latest), button("Misread", () => openMove(latest.key))],
  );
}
