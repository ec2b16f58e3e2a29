// The dialogs for kinds and classes. Each shows what the typed text would do, before it is done.

import { button, fill, html } from "/static/shared/dom.js";
import { get, post } from "./api.js";
import * as editing from "./editing.js";
import * as grid from "./grid.js";
import { closeSheet, field, latestOnly, openSheet } from "./sheets.js";
import { act, currentKind, state } from "./state.js";

/** Sends a form's change. A refusal is shown in `line`, and the dialog then stays open. */
async function send(line, path, body, seen) {
  try {
    const { set } = await post(path, body, seen);
    closeSheet();
    act(async () => {
      state.set = set;
      await (state.grid ? grid.open(state.grid.confirmed) : editing.reopen());
    });
  } catch ({ message }) {
    fill(line, html("span.error", {}, message));
  }
}

const typedClass = (value, odd) => html("bdi.typed", { is: { odd: value === odd } }, value);

function typedClasses({ values, odd }) {
  const count = `${values.length} ${values.length === 1 ? "class" : "classes"}: `;
  return values.length ? [count, values.map((value) => typedClass(value, odd)), odd && ` Only “${odd}” is not a number.`] : [];
}

function addingForm() {
  const before = currentKind().name;
  const line = html("p.preview", { role: "status" });
  const preview = latestOnly(line, async (values) => typedClasses(await get("typed", [["values", values]])));
  const onkind = ({ target }) => (target.form.elements.again.checked = target.value.trim().toLowerCase() !== before);

  function onsubmit(event) {
    event.preventDefault();
    const { kind, values, again } = Object.fromEntries(new FormData(event.target));
    send(line, "kinds", { name: kind, values, again: !!again });
  }

  const kind = { name: "kind", value: before, list: "kinds", required: true, autofocus: true, oninput: onkind };
  const values = { name: "values", placeholder: "1-20, or: skull, sword", oninput: ({ target }) => preview(target.value) };
  return html(
    "form",
    { onsubmit },
    field("Kind of piece: one of the set's, or a new name", kind),
    html("datalist", { id: "kinds" }, state.set.kinds.map(({ name }) => html("option", { value: name }))),
    field("Classes to add to it", values),
    line,
    html("label.option", {}, "Propose the waiting pictures again, as this kind", html("input", { type: "checkbox", name: "again" })),
    html("button.primary", {}, "Use this kind"),
  );
}

function kindRow({ name, classes }) {
  const classButton = ({ value }) => button(html("bdi", {}, value), () => openChange(name, value));
  return html("div.row", {}, button(html("b", {}, name), () => openChange(name, null), "kind"), classes.map(classButton));
}

export function openKinds() {
  const body = openSheet("Kinds and classes", addingForm(), html("h3", {}, "Choose one to rename, merge or remove it"), state.set.kinds.map(kindRow));
  body.querySelector("input").select();
}

/** A button that does what its preview says. Without `to`, that is to remove. */
function planned(kind, value, control) {
  const line = html("p.preview", { role: "status" });
  let plan = null;
  const show = latestOnly(line, async (to, isLatest) => {
    const answer = await get("classes", Object.entries({ kind, value, to }));
    if (!isLatest()) return [];
    [plan, control.disabled] = [{ to, ...answer }, false];
    if (to != null) control.textContent = answer.merges ? "Merge" : "Rename";
    return answer.words;
  });
  return {
    line,
    preview: (to) => ((control.disabled = true), show(to)),
    run: () => !control.disabled && send(line, "classes", { kind, value, to: plan.to }, plan.seen),
  };
}

function openChange(kind, value) {
  const rename = html("button.primary", { disabled: true }, "Rename");
  const remove = button("Remove", () => removing.run());
  const [renaming, removing] = [planned(kind, value, rename), planned(kind, value, remove)];
  const name = { value: value ?? kind, required: true, oninput: ({ target }) => renaming.preview(target.value) };
  const onsubmit = (event) => (event.preventDefault(), renaming.run());
  const form = html("form", { onsubmit }, field("New name, or that of another to merge it into", name), renaming.line, rename);
  const body = openSheet(value === null ? `The kind ${kind}` : `The class ${value}`, form, removing.line, remove);
  body.querySelector("input").select();
  removing.preview();
}
