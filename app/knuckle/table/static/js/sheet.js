// The one dialog, and how a refused tap is reported.

import { loadPicture, post } from "./api.js";
import { button, byId, fill, html } from "/static/shared/dom.js";

const TOAST_MS = 5000;
const sheet = byId("sheet");
let toastTimer;

sheet.addEventListener("click", (event) => event.target === sheet && closeSheet());

export function openSheet(title, ...content) {
  const top = html("div.sheet-top", {}, html("h2", {}, title), button("Close", closeSheet, "quiet"));
  const error = html("p.error", { role: "alert", hidden: true });
  fill(sheet, html("div.sheet-body", { tabindex: -1, autofocus: true }, top, error, content));
  if (!sheet.open) sheet.showModal();
  sheet.scrollTop = 0;
}

export function closeSheet() {
  sheet.close();
  fill(sheet);
}

export function complain(message) {
  const place = sheet.querySelector(".error") ?? byId("toast");
  place.textContent = message;
  place.hidden = false;
  place.scrollIntoView({ block: "nearest" });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (byId("toast").hidden = true), TOAST_MS);
}

addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  complain(event.reason.message);
});

let acting = false;

/** Asks the table for a change, and closes the sheet once it is made. A double tap asks once. */
export async function act(path, body) {
  if (acting) return;
  acting = true;
  const content = sheet.firstChild;
  await post(path, body).finally(() => (acting = false));
  if (content === sheet.firstChild) closeSheet();
}

/** An image from the table, which gives way to a sentence if it is gone. */
export function picture(path, alt) {
  const image = html("img.picture", { alt });
  loadPicture(image, path).catch((error) => image.replaceWith(html("p.hint", {}, error.message)));
  return image;
}
