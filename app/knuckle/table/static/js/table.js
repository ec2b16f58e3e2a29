// The table as it was last heard, for handlers that run later than they were drawn.

import { act } from "./sheet.js";

export const table = { game: null, revision: 0, may_play: false };

/** Plays a move, unless the table has changed since this page last heard: two taps at once make one move. */
export const play = (move) => act("move", { move, seen: table.revision });

/** Plays a move that does not depend on what was on the screen, such as a bet. */
export const playAnyTime = (move) => act("move", { move });

export const quoted = (name) => `"${name.replaceAll('"', '""')}"`;
