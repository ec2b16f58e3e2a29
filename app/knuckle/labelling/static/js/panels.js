// The header, and the panel with the pieces, the classes and the buttons.

import { button, byId, fill, html, redraw, titled } from "/static/shared/dom.js";
import * as editing from "./editing.js";
import * as grid from "./grid.js";
import { keysFor } from "./hotkeys.js";
import { ZOOM_STEP, giveValue, showKeys, toggleGrid, undo } from "./keys.js";
import { openKinds } from "./sheets.js";
import { looks, photo, toggleCloseUp, zoomBy } from "./stage.js";
import { act, currentKind, onDraw, state } from "./state.js";

const TILE_PX = 144;
const TILE_MARGIN = 1.3;
const WORDY = 5; // letters in a class's name, past which its button needs more room

const action = (label, run, look, attributes) => button(label, () => act(run), look, attributes);
const keyed = (label, key) => [label, " ", html("kbd", {}, key)];
const pressed = (on) => ({ "aria-pressed": String(on) });
const row = (...children) => html("div.row", {}, children);

function drawHeader() {
  const { name, pictures, waiting, can_undo, camera } = state.set;
  byId("title").textContent = name;
  byId("progress").textContent = `${pictures - waiting} of ${pictures} confirmed`;
  redraw(byId("tools"), [can_undo, !!camera, !!state.grid], () => [
    action("Undo", undo, "quiet", { disabled: !can_undo }),
    camera && !state.grid && action("Snap", editing.snap, "quiet"),
    action("Grid", toggleGrid, "quiet", pressed(!!state.grid)),
    action("Kinds", openKinds, "quiet"),
    action("Keys", showKeys, "quiet"),
  ]);
}

function pieceTile(label, index) {
  const [left, top, right, bottom] = label.box;
  const side = Math.max(right - left, bottom - top) * TILE_MARGIN;
  const canvas = html("canvas", { width: TILE_PX, height: TILE_PX });
  const [x, y] = [(left + right - side) / 2, (top + bottom - side) / 2];
  if (photo().naturalWidth) canvas.getContext("2d").drawImage(photo(), x, y, side, side, 0, 0, TILE_PX, TILE_PX);
  const attributes = { is: looks(label, index === state.selected), tabindex: -1 };
  return action([canvas, html("span.tag", {}, label.value ?? "?")], () => (state.selected = index), "tile", attributes);
}

function drawPieces() {
  const picture = state.grid ? null : state.picture;
  redraw(byId("pieces"), [picture, state.selected], () => picture?.labels.map(pieceTile));
  byId("pieces").querySelector(".selected")?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

function classButtons(kind, label) {
  const keys = keysFor(kind.classes.map(({ value }) => value));
  const areNumbers = kind.classes.every(({ value }) => !Number.isNaN(Number(value)));
  const classes = areNumbers ? [...kind.classes].sort((a, b) => a.value - b.value) : kind.classes;
  const isCurrent = kind.name === currentKind().name;
  return classes.map(({ value, confirmed, proposed }) => {
    const count = html(
      "small",
      { title: `${confirmed} confirmed, ${proposed} proposed` },
      `${confirmed} ✓`,
      proposed > 0 && ` · ${proposed} ?`,
    );
    const content = [
      html("b", {}, html("bdi", {}, value)),
      isCurrent && keys.has(value) && html("kbd", {}, keys.get(value)),
      count,
    ];
    const run = () => (isCurrent ? giveValue(value) : editing.setValue(value, kind.name));
    return action(content, run, "class", pressed(isCurrent && label?.value === value));
  });
}

function drawClasses() {
  const current = currentKind();
  const label = state.grid ? null : state.picture?.labels[state.selected];
  const kinds = [current, ...state.set.kinds.filter((kind) => kind !== current && kind.classes.length && !state.grid)];
  const heading = (kind) => html("p.hint.wide", {}, kind.name);
  const unnamed = !current.classes.length && action(`Name the classes of ${current.name}`, openKinds, "wide");
  byId("classes").classList.toggle(
    "wordy",
    current.classes.some(({ value }) => value.length > WORDY),
  );
  redraw(byId("classes"), [kinds, label?.value], () => [
    unnamed,
    kinds.map((kind) => [kinds.length > 1 && heading(kind), classButtons(kind, label)]),
  ]);
}

function pictureActions({ contact, labels }) {
  const contacts = editing.CONTACTS.map((each) =>
    action(titled(each), () => editing.setContact(each), "", pressed(each === contact)),
  );
  return [
    editing.hasContact() && row(contacts),
    row(
      action("Back", editing.back),
      state.picture.confirmed ? action("Next", () => editing.browse(1)) : action("Skip", editing.skip),
      action("Delete box", editing.deleteBox, "", { disabled: !labels.length }),
      action("Discard", editing.discard, "", { title: "Take this picture out of the set" }),
    ),
    action(
      keyed(labels.length || state.picture.unboxed.length ? "Accept" : "Accept as empty", "Enter"),
      editing.accept,
      "primary",
    ),
  ];
}

function gridActions({ crops }) {
  const count = crops.filter(({ verdict }) => verdict !== undefined).length;
  return [
    row(
      action("No piece", () => grid.judge(null)),
      action("Later", () => grid.judge(undefined)),
      action("Open", grid.openPicture),
      action("More", () => grid.browse(1)),
    ),
    action(keyed(`Confirm ${count}`, "Enter"), grid.confirm, "primary", { disabled: !count }),
  ];
}

function drawActions() {
  const { picture, grid: shown } = state;
  redraw(byId("actions"), [shown ?? picture, currentKind().name], () =>
    shown ? gridActions(shown) : picture && pictureActions(picture),
  );
}

function drawDone() {
  const { pictures, camera } = state.set;
  byId("done").hidden = !!(state.picture || state.grid);
  const advice = camera
    ? (camera.trouble ?? "Throw, and the picture comes up here.")
    : "Add more with knuckle label, or go on to knuckle teach.";
  redraw(byId("done"), [pictures, advice], () => [
    html("h2", {}, pictures ? "Every picture is confirmed" : "No pictures yet"),
    html("p.hint", {}, advice),
    pictures > 0 && action("Look through them", () => editing.browse(1)),
  ]);
}

fill(byId("zoom"), [
  action("−", () => zoomBy(1 / ZOOM_STEP), "", { "aria-label": "Zoom out" }),
  action("+", () => zoomBy(ZOOM_STEP), "", { "aria-label": "Zoom in" }),
  action("◎", toggleCloseUp, "", { "aria-label": "Zoom to the piece, or out again" }),
]);
[drawHeader, drawPieces, drawClasses, drawActions, drawDone].forEach(onDraw);
