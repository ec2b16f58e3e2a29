// The latest throw and the scores, on nothing, for a browser source in OBS.

import { follow } from "./api.js";
import { byId, html, redraw } from "/static/shared/dom.js";
import { throwOf } from "/static/shared/pieces.js";
import { scores } from "./scoreboard.js";

function draw({ game }) {
  const latest = game?.latest;
  const lines = game?.history.filter((move) => !move.illegal).pop()?.lines ?? [];
  redraw(byId("thrown"), [game?.id, latest?.key, latest?.move], () => latest && throwOf(game.expects.pieces, latest.move));
  redraw(byId("call"), lines, () => lines.slice(0, 3).map((line) => html("p", {}, line)));
  redraw(byId("scores"), game, () => game && scores(game));
}

follow(draw, () => draw({ game: null }));
