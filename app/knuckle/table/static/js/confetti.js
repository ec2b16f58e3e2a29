// A shower in the players' colours, for a win.

import { html } from "/static/shared/dom.js";

const SCRAPS = 70;

export function confetti() {
  return Array.from({ length: SCRAPS }, (_, index) => {
    const style = {
      left: `${100 * Math.random()}%`,
      background: `var(--seat-${index % 6})`,
      "--spin": `${1440 * Math.random() - 720}deg`,
      "animation-delay": `${1.5 * Math.random()}s`,
      "animation-duration": `${2.2 + 1.5 * Math.random()}s`,
    };
    return html("i", { style });
  });
}
