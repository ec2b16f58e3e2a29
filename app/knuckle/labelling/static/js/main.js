// Starts the page, and keeps up with what the camera and the models add meanwhile.

import { get, linkedPicture } from "./api.js";
import { next, open } from "./editing.js";
import "./panels.js";
import "./pointer.js";
import { act, draw, isBusy, notify, state } from "./state.js";

const POLL_MS = 1500;

async function catchUp() {
  const before = state.set;
  const { set } = await get("set");
  if (isBusy() || state.set !== before || JSON.stringify(set) === JSON.stringify(before)) return;
  if (set.camera?.trouble && set.camera.trouble !== before?.camera?.trouble) notify(set.camera.trouble);
  state.set = set;
  if (set.waiting && !state.picture && !state.grid) act(next);
  else draw();
}

act(() => (linkedPicture ? open(linkedPicture).catch((error) => next().then(() => notify(error.message))) : next()));
for (;;) {
  await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  if (!document.hidden) await catchUp().catch(() => {}); // the next action reports a server that has gone
}
