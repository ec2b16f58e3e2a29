// Draws the page from each view of the table.

import { follow } from "./api.js";
import { confetti } from "./confetti.js";
import { controls, holdByKey, setPaused } from "./controls.js";
import { button, byId, html, redraw, titled } from "/static/shared/dom.js";
import { followFairness } from "./fairness.js";
import { showLive } from "./live.js";
import { openMenu } from "./menu.js";
import { moveList, openHistory } from "./moves.js";
import { panel } from "./panels.js";
import { question, queue } from "./question.js";
import { scores } from "./scoreboard.js";
import { catalogue } from "./setup.js";
import { drawStage } from "./stage.js";
import { table } from "./table.js";
import { announce, canSpeak, speaking, toggleVoice } from "./voice.js";

const SHOWN_MOVES = 6;

function drawTools() {
  const { game, may_play } = table;
  const mayPause = may_play && game && !game.over;
  const onVoice = () => {
    toggleVoice();
    drawTools();
  };
  redraw(byId("tools"), [mayPause, game?.paused, speaking], () => [
    canSpeak && button("Voice", onVoice, "quiet", { "aria-pressed": String(speaking) }),
    mayPause && button("Pause", () => setPaused(!game.paused), "quiet", { "aria-pressed": String(game.paused) }),
    button("Menu", openMenu, "quiet"),
  ]);
}

function drawNotices(texts, illegal = []) {
  const numbers = illegal.map((move) => `${move.number} (${move.move})`).slice(0, 8).join(", ");
  const lapsed = illegal.length > 1 ? `Moves ${numbers}${illegal.length > 8 ? "…" : ""} no longer count.` : `Move ${numbers} no longer counts.`;
  redraw(byId("notices"), [texts, illegal], () => [
    texts.map((text) => html("p.notice", {}, text)),
    illegal.length > 0 && html("p.notice", {}, lapsed, button("See the moves", openHistory, "quiet")),
  ]);
}

function drawGame(game) {
  const { may_play, camera, troubles } = table;
  const { expects, history } = game;
  byId("scores").dataset.crowd = game.players.length > 6 ? "large" : game.players.length > 3 ? "some" : "few";
  redraw(byId("scores"), [game.id, game.players, game.to_play, game.turn_points, game.winners, game.play_off], () => scores(game));
  redraw(byId("panels"), [game.panels, expects.choices, may_play], () => game.panels.map(panel));
  redraw(byId("recent"), [game.id, history.slice(-SHOWN_MOVES)], () => moveList(history.slice(-SHOWN_MOVES)));
  redraw(byId("asked"), [game.question, expects.choices, may_play], () => game.question && question(game));
  redraw(byId("queue"), [game.waiting, game.waiting_count], () => queue(game));
  redraw(byId("controls"), [game.id, expects, game.question, game.paused, may_play, camera, troubles], () => controls(game));
  redraw(byId("confetti"), [game.id, game.winners], () => game.winners.length > 0 && confetti());
  drawStage(game);
  byId("question").hidden = !game.question;
  byId("stage").hidden = Boolean(game.question);
  byId("live").hidden = !camera;
  document.body.classList.toggle("paused", game.paused);
}

function draw(view) {
  const { game, may_play } = Object.assign(table, view);
  byId("title").textContent = game ? titled(game.game) : "knuckle";
  byId("lobby").hidden = Boolean(game);
  document.querySelector("main").hidden = !game;
  redraw(byId("lobby"), [!game, may_play], () =>
    !game && (may_play ? [html("h2", {}, "What shall we play?"), catalogue()] : html("h2", {}, "The players are choosing a game")),
  );
  drawTools();
  drawNotices(Object.values(view.troubles), game?.illegal_moves);
  if (game) drawGame(game);
  followFairness();
  announce(view);
}

addEventListener("keydown", holdByKey);
showLive(byId("live").firstElementChild, () => table.camera && table.game && !table.troubles.camera && !byId("sheet").open);
follow(draw, (message) => drawNotices([message]));
