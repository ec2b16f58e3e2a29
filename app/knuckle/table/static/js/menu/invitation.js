// The QR codes that let others in.

import { button, html } from "/static/shared/dom.js";
import { photographThrow } from "../camera/photo.js";
import { openSheet, picture } from "../sheet.js";
import { table } from "../table.js";

const code = (link, caption) => html("figure", {}, picture(`qr/${link}`, `QR code: ${caption}`), html("figcaption", {}, caption));

export function openCameraLink() {
  const here = html("a.button", { href: table.links.camera.replace(/^.*?\/camera/, "/camera"), target: "_blank" }, "Use this device's camera");
  openSheet(
    "A phone as the camera",
    table.troubles.camera && html("p.hint", {}, table.troubles.camera),
    table.lan
      ? [html("p", {}, "Scan this with a spare phone, and prop it over the tray."), html("div.codes", {}, code("camera", "Scan to be the camera"))]
      : html("p.hint", {}, "Only this computer can reach the table. Start it with --lan to let a phone be the camera."),
    here,
    table.game && !table.game.over && button("Photograph one throw instead", photographThrow),
  );
}

export function openInvitation() {
  openSheet(
    "Invite",
    table.lan
      ? html("div.codes", {}, code("play", "Scan to play"), code("view", "Scan to watch"), table.takes_frames && code("camera", "Scan to be the camera"))
      : html("p.hint", {}, "Only this computer can reach the table. Start it with --lan to let phones in."),
    html("h3", {}, "Overlay for streaming"),
    html("input", { readonly: true, value: table.links.overlay, "aria-label": "The overlay's address" }),
  );
}
