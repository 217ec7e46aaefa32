// What a key's values mean, as in store/lib/notation/value_order.h, for a value that the reader
// types and the store may not have: size=4096 finds 4K, and size>2K finds 4K and 1M.

const collator = new Intl.Collator("en", { numeric: true });
const SIZE = /^([\d.]+) *(?:([KMGT])(i?)(B?)|B)$/i;
const DURATION_PART = /([\d.]+) *(ns|us|µs|ms|sec|s|min|m|h|d)/g;
const SECONDS = new Map(
  Object.entries({
    ns: 1e-9,
    us: 1e-6,
    µs: 1e-6,
    ms: 1e-3,
    sec: 1,
    s: 1,
    min: 60,
    m: 60,
    h: 3600,
    d: 86400,
  }),
);

/** @param {string} text */
function bytesIn(text) {
  const [, number, prefix, binary, bytes] = SIZE.exec(text) ?? [];
  const base = bytes && !binary ? 1000 : 1024;
  const power = prefix ? "KMGT".indexOf(prefix.toUpperCase()) + 1 : 0;
  return Math.round(Number(number) * base ** power);
}

/** @param {string} text */
function secondsIn(text) {
  if (!text || text.replace(DURATION_PART, "")) return NaN;
  let seconds = 0;
  for (const [, number, unit] of text.matchAll(DURATION_PART)) {
    seconds += Number(number) * Number(SECONDS.get(unit));
  }
  return Number(seconds.toPrecision(15));
}

/**
 * @param {ValueKind | undefined} kind
 * @param {string} text
 * @returns {number} NaN if it is none of that kind
 */
function amountOf(kind, text) {
  if (/^[-+]?[\d.]+(e[-+]?\d+)?$/i.test(text)) return Number(text);
  if (kind === "durations") return secondsIn(text);
  return kind === "sizes" || kind === "numbers" ? bytesIn(text) : NaN;
}

/**
 * Negative, zero or positive; NaN if the two cannot be compared.
 * @param {ValueKind | undefined} kind
 * @param {string} left
 * @param {string} right
 */
function compareMeanings(kind, left, right) {
  if (kind !== "dates" && kind !== "versions") return amountOf(kind, left) - amountOf(kind, right);
  const [first, second] = [left, right].map((text) => text.replace(/^v/, ""));
  return /^\d/.test(first) && /^\d/.test(second) ? collator.compare(first, second) : NaN;
}
