// Fifty crops of one class. A person amends those that are wrong, and confirms the lot.

import { button, byId, html, redraw } from "/static/shared/dom.js";
import { address, get, post } from "./api.js";
import * as editing from "./editing.js";
import { act, currentKind, onDraw, state } from "./state.js";

// A crop's `verdict` is its value, null for what is not a piece, or undefined to leave it as it is.

function piles(confirmed) {
  const all = state.set.kinds.flatMap(({ name, classes, no_value }) =>
    [...classes, no_value].map((each) => ({ kind: name, ...each })),
  );
  return all
    .map((pile) => ({ ...pile, count: confirmed ? pile.confirmed : pile.proposed, confirmed }))
    .filter((pile) => pile.count);
}

const isShown = (pile) => pile.kind === state.grid?.kind && pile.value === state.grid.value;

async function load({ kind, value, confirmed }, page = 0) {
  const { set, crops, more } = await get("crops", Object.entries({ kind, value, confirmed, page }));
  for (const crop of crops) crop.verdict = value ?? undefined;
  Object.assign(state, { set, selected: 0, grid: { kind, value, confirmed, page, crops, more } });
}

/** The same class if it has crops, else the first that has. */
export async function open(confirmed = false) {
  const found = piles(confirmed);
  await load(found.find(isShown) ?? found[0] ?? { kind: currentKind().name, value: null, confirmed });
}

export async function close() {
  Object.assign(state, { grid: null, picture: null });
  await editing.next();
}

export async function browse(step) {
  const { grid } = state;
  if (step > 0 ? grid.more : grid.page > 0) return load(grid, grid.page + step);
  const found = piles(grid.confirmed);
  if (found.length) await load(found.at((found.findIndex(isShown) + step) % found.length));
}

export async function confirm() {
  const { grid } = state;
  const judged = grid.crops.filter(
    (crop) => crop.verdict !== undefined && !(grid.confirmed && crop.verdict === grid.value),
  );
  state.set = (
    await post(
      "crops",
      judged.map(({ picture, box, verdict }) => ({ picture, box, value: verdict })),
    )
  ).set;
  await (grid.confirmed && !judged.length ? browse(1) : open(grid.confirmed));
}

export async function undo() {
  state.set = (await post("undo")).set;
  await open(state.grid.confirmed);
}

const selectedCrop = () => state.grid.crops[state.selected];

export function select(step) {
  if (state.grid.crops[state.selected + step]) state.selected += step;
}

export const columns = () => getComputedStyle(byId("crops")).gridTemplateColumns.split(" ").length;

/** The same verdict a second time takes it back. */
export function judge(verdict) {
  const crop = selectedCrop();
  if (!crop) return;
  crop.verdict = crop.verdict === verdict ? (state.grid.value ?? undefined) : verdict;
  if (state.grid.value === null) select(1);
}

export async function openPicture() {
  const crop = selectedCrop();
  if (!crop) return;
  await editing.open(crop.picture);
  state.grid = null;
  state.selected = Math.max(
    0,
    state.picture.labels.findIndex((label) => String(label.box) === String(crop.box)),
  );
}

function chooser() {
  const found = piles(state.grid.confirmed);
  const several = new Set(found.map((pile) => pile.kind)).size > 1;
  const name = (pile) => `${several ? `${pile.kind}: ` : ""}${pile.value ?? "No value yet"} (${pile.count})`;
  const options = found.map((pile) => html("option", { selected: isShown(pile) }, name(pile)));
  const onchange = ({ target }) => (act(() => load(found[target.selectedIndex])), target.blur());
  const tab = (label, confirmed) =>
    button(label, () => act(() => open(confirmed)), "quiet", {
      "aria-pressed": String(state.grid.confirmed === confirmed),
    });
  const list = found.length > 0 && html("select", { "aria-label": "Class", onchange }, options);
  return [list, tab("Proposed", false), tab("Confirmed", true)];
}

function tile(crop, index) {
  const src = address(
    `pictures/${crop.picture}/crop`,
    crop.box.map((side) => ["box", side]),
  );
  return button(
    [html("img", { src, alt: crop.name }), html("span.tag")],
    () => act(() => (state.selected = index)),
    "tile",
    { tabindex: -1 },
  );
}

function mark(element, index) {
  const { verdict } = state.grid.crops[index];
  const amended = verdict !== (state.grid.value ?? undefined);
  const looks = {
    amended,
    confirmed: typeof verdict === "string",
    missing: amended && verdict === null,
    selected: index === state.selected,
  };
  for (const [name, on] of Object.entries(looks)) element.classList.toggle(name, on);
  Object.assign(element.lastChild, { hidden: !amended, textContent: verdict === null ? "none" : (verdict ?? "later") });
  if (looks.selected) element.scrollIntoView({ block: "nearest" });
}

onDraw(() => {
  const { grid } = state;
  byId("grid").hidden = !grid;
  if (!grid) return;
  const none =
    !grid.crops.length && html("p.hint", {}, grid.confirmed ? "No crops are confirmed." : "No crops are waiting.");
  redraw(byId("chooser"), [grid.kind, grid.value, grid.confirmed, piles(grid.confirmed)], () => [chooser(), none]);
  redraw(
    byId("crops"),
    grid.crops.map(({ picture, box }) => [picture, box]),
    () => grid.crops.map(tile),
  );
  byId("grid").querySelectorAll(".tile").forEach(mark);
});
