// What the page shows, and the one queue that every action goes through. The page draws only what has been saved.

import { byId } from "/static/shared/dom.js";

const NOTICE_MS = 6000;

export const state = {
  set: null, // the data set's counts and kinds
  picture: null,
  selected: 0, // the index of a label, or in the grid of a crop
  grid: null, // when it is open: { kind, value, confirmed, page, crops, more }
};

const painters = [];
export const onDraw = (painter) => painters.push(painter);
export const draw = () => state.set && painters.forEach((painter) => painter());

let noticeTimer;

export function notify(message) {
  byId("notice").textContent = message ?? "";
  byId("notice").hidden = !message;
  clearTimeout(noticeTimer);
  if (message && !message.startsWith("Not saved")) noticeTimer = setTimeout(notify, NOTICE_MS);
}

let queue = Promise.resolve();
let pending = 0;
let failures = 0;

export const isBusy = () => pending > 0;

/** Runs actions in the order they were asked for. A failure drops those typed ahead, which counted on its success. */
export function act(action) {
  const failuresBefore = failures;
  document.body.ariaBusy = String(++pending > 0);
  queue = queue.then(async () => {
    try {
      if (failures !== failuresBefore) return;
      notify(null);
      await action();
    } catch (error) {
      failures += 1;
      notify(error.message);
    } finally {
      draw();
      document.body.ariaBusy = String(--pending > 0);
    }
  });
}

/** The kind that the value keys are for. */
export function currentKind() {
  const name = state.grid?.kind ?? state.picture?.labels[state.selected]?.kind ?? state.set.kind;
  return state.set.kinds.find((kind) => kind.name === name) ?? { name, classes: [], no_value: { proposed: 0 } };
}
