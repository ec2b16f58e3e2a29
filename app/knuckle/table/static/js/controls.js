// The buttons for whatever may happen next, drawn from the game's own description of it.

import { get } from "./api.js";
import { button, byId, html } from "/static/shared/dom.js";
import { pad } from "./pad.js";
import { otherChoices } from "./panels.js";
import { colourOf } from "./scoreboard.js";
import { openSetup } from "./setup.js";
import { act, openSheet } from "./sheet.js";
import { play, playAnyTime, table } from "./table.js";

const HANDY_NUMBERS = [1, 5, 10, 25];
const FEW_CHOICES = 2; // what fits beside the other buttons

function blankField({ label, picks, minimum, maximum }, index) {
  const name = `blank-${index}`;
  if (picks.length) {
    const pick = ({ label, text }, at) =>
      html("label.pick", {}, html("input", { type: "radio", name, value: text, checked: at === 0 }), html("span", {}, label));
    return html("fieldset", {}, html("legend", {}, label), html("div.row", {}, picks.map(pick)));
  }
  const input = html("input", { type: "number", name, min: minimum, max: maximum, value: minimum, required: true, "aria-label": label });
  const handy = HANDY_NUMBERS.filter((number) => number >= (minimum ?? 0) && number <= (maximum ?? Infinity));
  const chips = handy.map((number) => button(String(number), () => (input.value = number), "chip"));
  return html("fieldset", {}, html("legend", {}, label), html("div.row", {}, chips, input));
}

function openBlanks({ label, move, blanks }) {
  const onsubmit = (event) => {
    event.preventDefault();
    playAnyTime([move, ...new FormData(event.target).values()].join(" "));
  };
  openSheet(label, html("form", { onsubmit }, blanks.map(blankField), html("button.primary", {}, label)));
}

async function openAdvice() {
  const answer = html("div.advice", {}, html("p.hint", {}, "Working it out. The first time can take a while."));
  const { revision } = table;
  openSheet("Advice", answer);
  const advice = await get("advice");
  answer.replaceChildren(html("p", {}, advice?.text ?? "There is nothing to decide just now."));
  if (advice?.caveat) answer.append(html("p.hint", {}, advice.caveat));
  if (advice?.move) answer.append(button("Do that", () => act("move", { move: advice.move, seen: revision }), "primary"));
}

export const rematch = () => act("rematch", { seen: table.revision });
export const setPaused = (paused) => act("pause", { paused });

function choiceButtons(game) {
  if (game.question?.decision_due) return [];
  return otherChoices(game).map((choice) =>
    button(choice.label, () => (choice.blanks.length ? openBlanks(choice) : play(choice.move)), "primary"),
  );
}

function promptText({ paused, expects }) {
  if (paused) return "Paused: throws don't count";
  return expects.choices.length > FEW_CHOICES && !expects.may_throw ? `${expects.player} to choose` : expects.prompt;
}

export function controls(game) {
  const prompt = html("p.prompt", { style: colourOf(game, game.to_play) }, promptText(game));
  const unsure = game.question && !game.question.passing && !game.question.decision_due && !game.paused;
  if (!table.may_play) return prompt;
  if (unsure) return game.banking_move && button("Hold after these", () => play(game.banking_move));
  if (game.over) return html("div.row.choices", {}, button("Rematch", rematch, "primary"), button("Another game", openSetup));
  const choices = game.paused ? [button("Play on", () => setPaused(false), "primary")] : choiceButtons(game);
  const enter = () => openSheet(`${table.game.to_play}'s throw`, pad(table.game.expects, playAnyTime));
  const byHand = !table.camera || table.troubles.camera || table.troubles.pieces;
  const extras = [
    game.expects.may_throw && button("Enter throw", enter, byHand && !choices.length ? "primary" : ""),
    button("Advice", openAdvice),
  ];
  return [prompt, html("div.row.choices", { is: { many: choices.length > FEW_CHOICES } }, choices), html("div.row.extras", {}, extras)];
}

/** Space or H holds, so that a wireless keyboard or a clicker does for a button. */
export function holdByKey(event) {
  const typing = byId("sheet").open || event.target.closest("input, select") || event.ctrlKey || event.metaKey || event.altKey;
  const onButton = event.key === " " && event.target.matches("button:focus-visible");
  if (typing || onButton || !table.may_play || !table.game || ![" ", "h", "H"].includes(event.key)) return;
  event.preventDefault();
  if (!event.repeat) act("hold");
}
