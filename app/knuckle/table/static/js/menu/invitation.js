// The QR codes that let others in.

import { html } from "/static/shared/dom.js";
import { openSheet, picture } from "../sheet.js";
import { table } from "../table.js";

const code = (link, caption) => html("figure", {}, picture(`qr/${link}`, `QR code: ${caption}`), html("figcaption", {}, caption));

export function openInvitation() {
  openSheet(
    "Invite",
    table.lan
      ? html("div.codes", {}, code("play", "Scan to play"), code("view", "Scan to watch"))
      : html("p.hint", {}, "Only this computer can reach the table. Start it with --lan to let phones in."),
    html("h3", {}, "Overlay for streaming"),
    html("input", { readonly: true, value: table.links.overlay, "aria-label": "The overlay's address" }),
  );
}
