// The latest throw, its call, and the one-tap answers to "that's not right".

import { button, byId, html, redraw } from "/static/shared/dom.js";
import { disputes, openMove } from "./moves.js";
import { throwOf } from "/static/shared/pieces.js";
import { colourOf } from "./scoreboard.js";
import { table } from "./table.js";

/** The last move's first sentence is the headline, and a win takes its place. */
function call(game) {
  const last = game.history.filter((move) => !move.illegal).pop();
  const [first, ...later] = last?.lines.length ? last.lines : [game.expects.prompt];
  const parts = [...(last?.is_throw ? first.split(/\. (.+)/, 2) : [first]), ...later];
  const headline = game.over ? parts.pop() : parts.shift();
  return [html("p", { is: { long: headline.length > 40 } }, headline), parts.length > 0 && html("p.more", {}, parts.join(" · "))];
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
