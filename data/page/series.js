// A history's series, unpacked from the page's data when they are first needed.

/**
 * @typedef {object} Change
 * @property {"step" | "recent" | "excursion" | "drift"} kind
 * @property {string} tone
 * @property {string} size as in "+8.1%"
 * @property {string} verdict
 * @property {string} [state]
 * @property {string} text
 * @property {number} first a position
 * @property {number} last
 * @property {number} before a level
 * @property {number} after
 */

/**
 * @typedef {object} SeriesFacts
 * @property {string} id
 * @property {string} title
 * @property {string} metric
 * @property {KeyPairs} keys
 * @property {string} [unit]
 * @property {string} [better]
 * @property {string} [remark]
 * @property {number} point whose failures are its own
 * @property {number} exponent values are multiples of this power of ten
 * @property {number} marginExponent
 * @property {Change[]} changes
 */
/** @typedef {"position" | "value" | "below" | "above" | "runs" | "origins" | "note"} PackedList */
/** @typedef {SeriesFacts & Record<PackedList, string>} Series */
/** @typedef {{subject?: string, date?: string, url?: string, unmeasured?: number}} Commit */

/**
 * @typedef {object} CommitData
 * @property {string} along the key that is followed; a position is a place among its values
 * @property {Commit[]} commits by position
 * @property {{point: number, reason: string, positions: string}[]} causes
 * @property {Series[]} series
 * @property {string[]} notes
 */

/**
 * @typedef {object} Step
 * @property {number} position
 * @property {number} value
 * @property {number} low NaN without an interval
 * @property {number} high
 * @property {number} runs
 * @property {number} origins
 * @property {string} note on a new machine or set-up; may be empty
 */

/** @typedef {(series: Series) => (position: number, origins: number) => boolean} StepTest */

/** @type {CommitData | null} */
const commitData = readData("series");

const DIGIT_VALUES = new Uint8Array(128);
[..."ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"].forEach((digit, value) => {
  DIGIT_VALUES[digit.charCodeAt(0)] = value;
});

/** @param {string} text as report/page/history/packing.h describes it */
function unpack(text) {
  let at = 0;
  function readNumber() {
    let number = 0;
    for (let weight = 1, digit = 32; digit >= 32; weight *= 32) {
      digit = DIGIT_VALUES[text.charCodeAt(at++)];
      number += (digit % 32) * weight;
    }
    return number;
  }
  const integers = [];
  for (let integer = 0; at < text.length; ) {
    const code = readNumber();
    const difference = Math.floor(code / 4) * (code % 4 >= 2 ? -1 : 1);
    for (let times = code % 2 ? readNumber() + 1 : 1; times > 0; times--)
      integers.push((integer += difference));
  }
  return integers;
}

/**
 * @param {number} exponent
 * @returns {(multiple: number) => number}
 */
function powerOfTen(exponent) {
  const power = Number(`1e${Math.abs(exponent)}`);
  return exponent < 0 ? (multiple) => multiple / power : (multiple) => multiple * power;
}

/**
 * Enough for a small chart.
 * @param {Series} series
 */
function courseOf(series) {
  return {
    positions: unpack(series.position),
    values: unpack(series.value).map(powerOfTen(series.exponent)),
  };
}

/**
 * @param {Series} series
 * @returns {Step[]}
 */
function stepsOf(series) {
  const { positions, values } = courseOf(series);
  const [below, above, runs, origins, notes] = [
    series.below,
    series.above,
    series.runs,
    series.origins,
    series.note,
  ].map(unpack);
  const margin = powerOfTen(series.marginExponent);
  return positions.map((position, i) => ({
    position,
    value: values[i],
    low: below[i] < 0 ? NaN : Number((values[i] - margin(below[i])).toPrecision(15)),
    high: above[i] < 0 ? NaN : Number((values[i] + margin(above[i])).toPrecision(15)),
    runs: runs[i],
    origins: origins[i],
    note: followed().notes[notes[i]],
  }));
}

/** The data, for code that runs only on a history's page. */
function followed() {
  return /** @type {CommitData} */ (commitData);
}

/** The values of the key that is followed, by position. */
function followedValues() {
  return [...(keys.get(followed().along)?.shown.keys() ?? [])];
}

/**
 * Why runs failed, by position.
 * @param {Series} series
 */
function failuresOf(series) {
  /** @type {Map<number, string[]>} */
  const reasons = new Map();
  for (const { reason, positions } of followed().causes.filter(
    (cause) => cause.point === series.point,
  )) {
    for (const position of unpack(positions))
      reasons.set(position, [...(reasons.get(position) ?? []), reason]);
  }
  return reasons;
}

/**
 * The lines of a CSV file with the values of these series.
 * @param {Series[]} all
 * @param {StepTest} [passes]
 */
function seriesLines(all, passes = () => () => true) {
  const { along, commits } = followed();
  const names = [...keys.keys()].filter((name) =>
    all.some((series) => series.keys.some(([own]) => own === name)),
  );
  const values = followedValues();
  const lines = all.flatMap((series) => {
    const own = names.map((name) => new Map(series.keys).get(name));
    const isWanted = passes(series);
    const steps = stepsOf(series).filter((step) => isWanted(step.position, step.origins));
    return steps.map((step) => [
      ...own,
      series.unit,
      values[step.position],
      step.runs,
      step.value,
      step.low,
      step.high,
      commits[step.position].date,
      commits[step.position].subject,
    ]);
  });
  return [
    [
      ...names,
      "unit",
      along,
      "n",
      "median",
      "median_low",
      "median_high",
      "commit_date",
      "commit_subject",
    ],
    ...lines,
  ];
}
