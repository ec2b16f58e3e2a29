// What the table has learnt of these pieces, and the ways to teach it more or have it forget.

import { button, html } from "/static/shared/dom.js";
import { get, table } from "../api.js";
import { act, openSheet } from "../sheet.js";
import { openMeeting } from "./meeting.js";

const counted = (count, thing) => `${count} ${thing}${count === 1 ? "" : "s"}`;

function confirmForgetting() {
  openSheet(
    "Forget what was taught?",
    html("p", {}, "This game's pieces are then read as on the first day. The scores stay, and Undo does not bring the lessons back."),
    html("div.row", {}, button("Keep it", openTaught, "primary"), button("Forget it", () => act("teaching/forget", {}, { scope: "game" }))),
  );
}

export async function openTaught() {
  const { kind, throws, shown, may_forget } = await get("teaching");
  const sources = [throws > 0 && `${counted(throws, "throw")} that you settled`, shown > 0 && `${counted(shown, "piece")} that you showed it`].filter(Boolean);
  openSheet(
    "Your pieces",
    html("p", {}, sources.length ? `The table has learnt from ${sources.join(" and ")}.` : "The table has nothing from your answers yet."),
    html("p.hint", {}, "It learns by itself from each answer and correction. For a new set, or dice with symbols, show it each face first."),
    html("div.row", {}, kind && table.camera && button("Meet your pieces", openMeeting, "primary"), may_forget && button("Forget what was taught", confirmForgetting)),
  );
}
