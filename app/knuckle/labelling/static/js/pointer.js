// The mouse and fingers on the picture. One outlines, draws, moves and resizes boxes; two, or the wheel, zoom and pan.

import { byId } from "/static/shared/dom.js";
import { SMALLEST_PX, drawBox, moveBox, outline, shifted } from "./editing.js";
import { paint, pan, scale, toPicture, zoomAbout } from "./stage.js";
import { act, draw, isBusy, state } from "./state.js";

const TAP_PX = 6; // on the screen: less movement than this is a tap
const SLIP_PX = 16; // and a box that is narrower than this is a slip
const SIDES = ["left", "top", "right", "bottom"];

const stage = byId("stage");
const pointers = new Map();
let drag = null;

/** Only a box's tag and corners take hold of it, so that a second box can be drawn across the first. */
function startDrag(event) {
  const { picture } = state;
  const [hit, corner] = [event.target.closest(".box")?.dataset.index, event.target.closest(".corner")];
  const index = corner || event.target.closest(".tag") ? Number(hit) : picture.labels.length;
  const sides = SIDES.map((side) => !corner || corner.classList.contains(side));
  if (hit) state.selected = Number(hit);
  draw();
  return { index, from: toPicture(event), sides, before: picture.labels[index]?.box, box: null, picture, hit };
}

function draggedBox({ from, sides, before }, [x, y]) {
  if (before) return shifted(before, sides, x - from[0], y - from[1]);
  const within = (size) => (at) => Math.round(Math.max(0, Math.min(at, size)));
  const [xs, ys] = [[from[0], x].map(within(state.picture.width)), [from[1], y].map(within(state.picture.height))];
  return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
}

function pinch(before, after, other) {
  const span = (one) => Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY) || 1;
  zoomAbout(toPicture(other), span(after) / span(before));
  pan((after.clientX - before.clientX) / 2, (after.clientY - before.clientY) / 2);
}

stage.addEventListener("pointerdown", (event) => {
  const edits = pointers.size === 0 && event.button === 0 && !event.shiftKey && !isBusy();
  stage.setPointerCapture(event.pointerId);
  pointers.set(event.pointerId, event);
  drag = edits ? startDrag(event) : null;
});

stage.addEventListener("pointermove", (event) => {
  const before = pointers.get(event.pointerId);
  if (!before) return;
  pointers.set(event.pointerId, event);
  const other = [...pointers.values()].find((each) => each !== event);
  if (other) return pinch(before, event, other);
  if (!drag) return pan(event.clientX - before.clientX, event.clientY - before.clientY);
  const to = toPicture(event);
  if (drag.box || Math.hypot(to[0] - drag.from[0], to[1] - drag.from[1]) * scale() > TAP_PX) {
    drag.box = draggedBox(drag, to);
    paint(drag);
  }
});

function release(event) {
  pointers.delete(event.pointerId);
  const { index, before, box, picture, from, hit } = drag ?? {};
  drag = null;
  paint();
  if (event.type !== "pointerup" || !picture) return;
  const narrowest = box && Math.min(box[2] - box[0], box[3] - box[1]);
  const isInside = from[0] >= 0 && from[1] >= 0 && from[0] <= picture.width && from[1] <= picture.height;
  const edit = (run) => act(() => state.picture === picture && run());
  if (!box && !hit && isInside) edit(() => outline(from));
  else if (box && before) edit(() => moveBox(index, box));
  else if (narrowest >= SMALLEST_PX && narrowest * scale() >= SLIP_PX) edit(() => drawBox(box));
}

stage.addEventListener("pointerup", release);
stage.addEventListener("pointercancel", release);
stage.addEventListener("contextmenu", (event) => event.preventDefault());
stage.addEventListener(
  "wheel",
  (event) => {
    event.preventDefault();
    zoomAbout(toPicture(event), Math.exp(-Math.max(-100, Math.min(event.deltaY, 100)) / 400));
  },
  { passive: false },
);
