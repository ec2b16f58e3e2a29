// Draws pieces. A kind that has no drawing of its own is a tile with its value on it.

import { html, svg, titled } from "/static/shared/dom.js";

export const CONTACTS = ["touching", "piggyback"];

const PIPS = { 1: [4], 2: [2, 6], 3: [2, 4, 6], 4: [0, 2, 6, 8], 5: [0, 2, 4, 6, 8], 6: [0, 2, 3, 5, 6, 8], blank: [] };
const POSES = {
  "side-dot": "",
  "side-plain": "matrix(-1 0 0 1 100 0)",
  trotter: "",
  razorback: "matrix(1 0 0 -1 0 108)",
  snouter: "rotate(42 50 50)",
  "leaning-jowler": "rotate(68 50 50)",
};

const tile = () => svg("rect.ivory", { x: 4, y: 4, width: 92, height: 92, rx: 19 });
const pip = (cx, cy, r, red) => svg("circle.ink", { cx, cy, r, is: { red } });

function figure(value, size, y = 50, red = false) {
  const fitted = Math.min(size, 130 / value.length);
  return svg("text.ink", { x: 50, y: y + fitted * 0.35, "font-size": fitted, is: { red } }, value.toUpperCase());
}

function die(value) {
  const one = value === "1";
  return [tile(), PIPS[value].map((at) => pip(27 + (at % 3) * 23, 27 + Math.floor(at / 3) * 23, one ? 12 : 8.5, one))];
}

function pig(pose) {
  const lying = pose.startsWith("side");
  const body = [
    svg("path.tail", { d: "M17 46c-9 2-11-8-5-8s1 9-7 6" }),
    svg("path.pig-dark", { d: "M25 62h10v19H25zM52 62h10v19H52z" }),
    svg("ellipse.pig", { cx: 44, cy: 50, rx: 29, ry: 21 }),
    svg("circle.pig", { cx: 71, cy: 50, r: 16 }),
    svg("rect.pig-dark", { x: 83, y: 46, width: 11, height: 14, rx: 4 }),
    svg("path.pig-dark", { d: "M62 39l4-16 11 13z" }),
    pip(76, 46, 2.2),
    pose === "side-dot" && pip(38, 50, 6),
  ];
  const ground = lying ? svg("circle.ground", { cx: 50, cy: 52, r: 48 }) : svg("ellipse.ground", { cx: 52, cy: 86, rx: 42, ry: 7 });
  return [ground, svg("g", { transform: POSES[pose] }, body)];
}

const BONE = "M24 8c12-4 16 8 26 8s14-12 26-8 16 18 10 30c-3 8-3 16 0 24 6 12 2 26-10 30s-16-8-26-8-14 12-26 8S8 74 14 62c3-8 3-16 0-24C8 26 12 12 24 8z";
const triangle = () => svg("path.ivory.rounded", { d: "M50 11L92 86H8z" });

const DRAWINGS = {
  astragalus: (value) => [svg("path.ivory", { d: BONE }), figure(value, 50)],
  poker: (value) => [tile(), figure(value, 58, 50, ["a", "k", "10"].includes(value))],
  d4: (value) => [triangle(), figure(value, 44, 62)],
  ur: (value) => [triangle(), value === "1" && pip(50, 61, 13, true)],
  stick: (value) => [svg(value === "1" ? "rect.ivory" : "rect.bark", { x: 34, y: 3, width: 32, height: 94, rx: 13 })],
};

function drawing(kind, value) {
  if (Object.hasOwn(POSES, value)) return pig(value);
  if (Object.hasOwn(DRAWINGS, kind)) return DRAWINGS[kind](value);
  return Object.hasOwn(PIPS, value) ? die(value) : [tile(), figure(value, 56)];
}

export function piece(kind, face) {
  const value = String(face);
  const shape = svg("svg", { viewBox: "0 0 100 100", "aria-hidden": "true" }, drawing(kind, value));
  return html("span.piece", {}, shape, Object.hasOwn(POSES, value) && html("small", {}, titled(value)));
}

/** A throw in notation, such as "3 4" or "trotter side-dot touching". */
export function throwOf(kind, move) {
  const words = move.split(" ");
  const parts = words.map((word) => (CONTACTS.includes(word) ? html("span.contact", {}, titled(word)) : piece(kind, word)));
  return html("span.throw", { role: "img", "aria-label": move, style: { "--count": words.length } }, parts);
}
