// Gives each class a key. A digit or letter has its own, 10 is 0, and 11 to 20 are the row below.
// Other classes take the keys that are left, in order.

const KEYS = [..."1234567890qwertyuiopasdfghjklzxcvbnm"];

/** A map from value to key. */
export function keysFor(values) {
  const keys = new Map();
  const free = new Set(KEYS);
  const wishes = [(value) => value.toLowerCase(), (value) => KEYS[Number(value) - 1], () => [...free][0]];
  for (const wish of wishes) {
    for (const value of values) {
      const key = wish(value);
      if (!keys.has(value) && free.delete(key)) keys.set(value, key);
    }
  }
  return keys;
}

export function valueFor(key, kind) {
  const keys = keysFor(kind.classes.map((each) => each.value));
  return [...keys].find(([, its]) => its === key)?.[0];
}
