// What this browser remembers. A private window may refuse to, and the page works all the same.

export function recall(name) {
  try {
    return JSON.parse(localStorage.getItem(`knuckle.${name}`));
  } catch {
    return null;
  }
}

export function remember(name, value) {
  try {
    localStorage.setItem(`knuckle.${name}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
