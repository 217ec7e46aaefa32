// The data that report/page/ writes into the page, and the names and order of its keys.

/** @typedef {[name: string, value: string][]} KeyPairs */
/** @typedef {"numbers" | "sizes" | "durations" | "dates" | "versions"} ValueKind */
/** @typedef {{label: string, divisor: number}} Scale */
/** @typedef {{batch?: string, shown?: string, host?: string, date?: string}} Origin */

/**
 * @typedef {object} KeyData
 * @property {string} name
 * @property {string} title
 * @property {[value: string, shown?: string][]} values in the order of the reports
 * @property {ValueKind} [kind]
 * @property {boolean} [isOrdered] that order has a meaning, so tables sort by it
 * @property {boolean} [isSwept] it can be the horizontal axis of a line
 */

/**
 * @typedef {object} Vocabulary
 * @property {string} compared the key whose values get colours
 * @property {KeyData[]} keys
 * @property {[unit: string, scales: Scale[]][]} scales
 * @property {Origin[]} origins
 * @property {number[][]} originSets
 */

/** @typedef {string | number | null} Exact */
/** @typedef {[text: string, order: number | null, tone?: number, detail?: string]} Cell */
/**
 * @typedef {[exact: Exact[], cells: Cell[], origins: number[], failed: number, link?: string]} Row
 */

/**
 * @typedef {object} Sheet
 * @property {string[]} keys of the first exact cells
 * @property {string[]} columns of all exact cells, as in the CSV
 * @property {{title: string, isNumeric?: boolean}[]} headings of the cells for people
 * @property {Row[]} rows
 */

/**
 * @typedef {object} Key
 * @property {string} title
 * @property {ValueKind} [kind]
 * @property {boolean} [isOrdered]
 * @property {boolean} [isSwept]
 * @property {Map<string, string>} shown each value's print name
 * @property {Map<string, number>} ranks
 */

/** By enum tone in report/table/table.h. */
const TONES = ["", "good", "good", "bad", "doubtful", "faint"];

/** Their values need no name before them. */
const SPEAKING_KEYS = ["benchmark", "target", "metric", "verdict"];

/**
 * @param {string} id
 * @returns {any} null if the page has no such part
 */
function readData(id) {
  return JSON.parse(document.getElementById(`${id}-data`)?.textContent ?? "null");
}

/** @type {Vocabulary} */
const vocabulary = readData("vocabulary");

/**
 * All that the filter can name.
 * @type {Map<string, Key>}
 */
const keys = new Map();

/** @param {KeyData} key */
function learnKey({ name, values, ...traits }) {
  const key = keys.get(name) ?? { ...traits, shown: new Map(), ranks: new Map() };
  for (const [value, shown] of values) {
    if (key.shown.has(value)) continue;
    key.shown.set(value, shown ?? value);
    key.ranks.set(value, key.ranks.size);
  }
  keys.set(name, key);
}

function learnVocabulary() {
  vocabulary.keys.forEach(learnKey);
  for (const { batch, shown, host } of vocabulary.origins) {
    if (batch)
      learnKey({ name: "batch", title: "batch", values: [[batch, shown]], isOrdered: true });
    if (host) learnKey({ name: "host", title: "host", values: [[host]] });
  }
}

/** @param {string} name */
function keyTitle(name) {
  return keys.get(name)?.title ?? name;
}

/**
 * @param {string} name
 * @param {Exact | undefined} value
 */
function shownValue(name, value) {
  return value === null || value === undefined
    ? ""
    : (keys.get(name)?.shown.get(`${value}`) ?? `${value}`);
}

/**
 * "glibc" for a target, and "size=4K" for a key whose value says nothing by itself.
 * @param {string} name
 * @param {Exact | undefined} value
 */
function pairText(name, value) {
  const shown = shownValue(name, value);
  return !shown || SPEAKING_KEYS.includes(name) ? shown : `${keyTitle(name)}=${shown}`;
}

/**
 * @param {string} name
 * @param {Exact | undefined} value
 */
function rankOf(name, value) {
  return keys.get(name)?.ranks.get(`${value}`) ?? -1;
}

/** @param {number[]} sets */
function originsIn(sets) {
  const places = new Set(sets.flatMap((set) => vocabulary.originSets[set]));
  return Array.from(places, (place) => vocabulary.origins[place]);
}

/**
 * @param {number[]} sets
 * @param {string} name "batch" or "host"
 */
function originValues(sets, name) {
  return originsIn(sets).flatMap((origin) => (name === "batch" ? origin.batch : origin.host) ?? []);
}
