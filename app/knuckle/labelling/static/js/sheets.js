// The dialogs: naming kinds and classes, and the list of keys.

import { button, byId, fill, html } from "/static/shared/dom.js";
import { post } from "./api.js";
import * as editing from "./editing.js";
import { act, currentKind, state } from "./state.js";

const sheet = byId("sheet");
sheet.addEventListener("click", (event) => event.target === sheet && sheet.close());

export const isOpen = () => sheet.open;

function openSheet(title, ...content) {
  const top = html(
    "div.sheet-top",
    {},
    html("h2", {}, title),
    button("Close", () => sheet.close(), "quiet"),
  );
  fill(sheet, html("div.sheet-body", {}, top, content));
  sheet.showModal();
}

export function openKinds() {
  const field = (label, attributes) =>
    html("label.field", {}, label, html("input", { autocomplete: "off", autocapitalize: "none", ...attributes }));
  const error = html("p.error", { role: "alert", hidden: true });

  async function onsubmit(event) {
    event.preventDefault();
    const { kind, values, again } = Object.fromEntries(new FormData(event.target));
    try {
      const { set } = await post("kinds", { name: kind, values, again: !!again });
      sheet.close();
      act(async () => {
        state.set = set;
        if (again && state.picture && !state.grid) await editing.open(state.picture.id);
      });
    } catch ({ message }) {
      Object.assign(error, { textContent: message, hidden: false });
    }
  }

  const before = currentKind().name;
  const oninput = ({ target }) => (target.form.elements.again.checked = target.value.trim().toLowerCase() !== before);
  openSheet(
    "Kinds and classes",
    html(
      "form",
      { onsubmit },
      field("Kind of piece: one of the set's, or a new name", {
        name: "kind",
        value: before,
        list: "kinds",
        required: true,
        autofocus: true,
        oninput,
      }),
      html(
        "datalist",
        { id: "kinds" },
        state.set.kinds.map(({ name }) => html("option", { value: name })),
      ),
      field("Classes to add to it", { name: "values", placeholder: "1-20, or: skull, sword, shield" }),
      html(
        "label.option",
        {},
        "Propose the waiting pictures again, as this kind",
        html("input", { type: "checkbox", name: "again" }),
      ),
      error,
      html("button.primary", {}, "Use this kind"),
    ),
  );
  sheet.querySelector("input").select();
}

export function openKeys(groups) {
  const row = ({ keys, does }) => [html("dt", {}, html("kbd", {}, keys)), html("dd", {}, does)];
  const pointing =
    "Drag to draw a box, or to move one or its corner. The wheel or two fingers zoom; Shift and drag pans.";
  const lists = Object.entries(groups).map(([title, rows]) => [
    html("h3", {}, title),
    html("dl.keys", {}, rows.map(row)),
  ]);
  openSheet("Keys", html("p.hint", {}, pointing), lists);
}
