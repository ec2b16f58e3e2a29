// Enters a throw by tapping its faces, or any move by typing it.

import { button, fill, html, titled } from "/static/shared/dom.js";
import { CONTACTS, piece, throwOf } from "/static/shared/pieces.js";

export function typedLine(label, action, submit, attributes = {}) {
  const input = html("input", { "aria-label": label, placeholder: label, autocomplete: "off", required: true, ...attributes });
  const onsubmit = (event) => {
    event.preventDefault();
    submit(input.value);
  };
  return html("form.line", { onsubmit }, input, html("button", {}, action));
}

/** A throw is sent as soon as it has all its pieces. Those that the game keeps are filled in. */
export function pad({ pieces, count, values, kept = [] }, submit) {
  const sofar = html("div.sofar");
  let tapped = [...kept];

  function show() {
    const missing = Array.from({ length: Math.max(0, (count ?? 0) - tapped.length) }, () => html("span.slot"));
    fill(
      sofar,
      tapped.length > 0 && throwOf(pieces, tapped.join(" ")),
      missing,
      tapped.length > 0 && button("Clear", () => ((tapped = []), show()), "quiet"),
      tapped.length > 0 && !count && button("Done", () => submit(tapped.join(" ")), "primary"),
    );
  }

  function tap(value) {
    const now = [...tapped, value];
    if (now.length === count) return submit(now.join(" "));
    tapped = now;
    show();
  }

  show();
  return [
    sofar,
    html("div.faces", {}, values.map((value) => button(piece(pieces, value), () => tap(value), "face", { "aria-label": value }))),
    pieces === "pig" && html("div.row", {}, CONTACTS.map((contact) => button(titled(contact), () => submit(contact)))),
    typedLine("Or type a move", "Play", submit, { autocapitalize: "none", maxlength: 900 }),
  ];
}
