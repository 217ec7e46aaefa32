// Axes, and numbers in their units. The scales are those of the other reports.

/** @typedef {{at: number, label: string}} Tick */
/**
 * @typedef {object} Axis
 * @property {(value: number) => number} share goes from 0 to 1 along it
 * @property {Tick[]} ticks
 * @property {string} [unit]
 */

const scalesByUnit = new Map(vocabulary.scales);
const COLOURS = 8;
const CHARACTER_WIDTH = 7.5;

/**
 * @param {string | undefined} unit
 * @param {number} size
 * @returns {Scale}
 */
function scaleFor(unit, size) {
  const scales = scalesByUnit.get(unit ?? "") ?? [{ label: unit ?? "", divisor: 1 }];
  const fitting = scales.filter((scale) => scale.divisor <= (Math.abs(size) || 1));
  return fitting[fitting.length - 1] ?? scales[0];
}

/**
 * @param {number} value
 * @param {string | undefined} unit
 */
function quantityText(value, unit, digits = 4) {
  const { label, divisor } = scaleFor(unit, value);
  const text = (value / divisor).toPrecision(digits);
  const isWhole = divisor === 1 && Number.isInteger(value);
  return `${isWhole || text.includes("e+") ? Math.round(value / divisor) : text} ${label}`.trim();
}

/**
 * The least and the greatest of those that are numbers.
 * @param {Iterable<number | null | undefined>} values
 * @returns {[number, number]}
 */
function extentOf(values) {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) {
    if (typeof value !== "number" || Number.isNaN(value)) continue;
    low = Math.min(low, value);
    high = Math.max(high, value);
  }
  return low <= high ? [low, high] : [0, 1];
}

/**
 * Round numbers, at most about so many.
 * @param {number} low
 * @param {number} high
 * @param {number} count
 */
function roundNumbers(low, high, count) {
  const least = (high - low) / count;
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
  const first = Math.ceil(low / step);
  const length = Math.min(Math.floor(high / step) - first + 1, count + 1);
  return Array.from({ length }, (_, i) => Number(((first + i) * step).toPrecision(14)));
}

/**
 * @param {[number, number]} extent of the values, to which it adds some room
 * @param {string | undefined} unit
 * @returns {Axis}
 */
function linearAxis([least, greatest], unit, tickCount = 6) {
  const size = Math.max(Math.abs(least), Math.abs(greatest));
  const room = (greatest - least || size || 1) * 0.05;
  const [low, high] = [least === 0 ? 0 : least - room, greatest + room];
  const { label, divisor } = scaleFor(unit, size);
  const ticks = roundNumbers(low / divisor, high / divisor, tickCount).map((at) => ({
    at: at * divisor,
    label: `${at}`,
  }));
  return { share: (value) => (value - low) / (high - low), ticks, unit: label };
}

/**
 * @param {[number, number]} extent above zero
 * @param {string | undefined} unit
 * @returns {Axis}
 */
function logAxis([least, greatest], unit) {
  const [low, high] = [Math.log(least / 1.2), Math.log(greatest * 1.2)];
  const factors = greatest / least > 300 ? [1] : [1, 2, 5];
  const ticks = [];
  for (let power = Math.floor(Math.log10(least)); power <= Math.log10(greatest) + 1; power++) {
    ticks.push(
      ...factors
        .map((factor) => factor * 10 ** power)
        .filter((at) => Math.log(at) >= low && Math.log(at) <= high),
    );
  }
  const stride = Math.ceil(ticks.length / 8);
  return {
    share: (value) => (value > 0 ? (Math.log(value) - low) / (high - low) : 0),
    ticks: ticks
      .filter((_, i) => i % stride === 0)
      .map((at) => ({ at, label: quantityText(at, unit, 3).replace(/\.0+(?= |$)/, "") })),
    unit: "logarithmic",
  };
}

/**
 * @typedef {object} Frame
 * @property {SVGSVGElement} picture
 * @property {(value: number) => number} x
 * @property {(value: number) => number} y
 * @property {{left: number, right: number, top: number, bottom: number}} area
 */

/**
 * A picture with a grid and both axes' labels, of which it leaves out those that would overlap.
 * @param {object} plan
 * @param {number} plan.width
 * @param {number} plan.height
 * @param {number} [plan.top]
 * @param {string} plan.label
 * @param {Axis} plan.across
 * @param {Axis} plan.up
 * @returns {Frame}
 */
function drawFrame({ width, height, top = 22, label, across, up }) {
  const longest = Math.max(2, ...up.ticks.map((tick) => tick.label.length));
  const area = {
    left: longest * CHARACTER_WIDTH + 10,
    right: width - 10,
    top,
    bottom: height - 22,
  };
  const x = (/** @type {number} */ value) =>
    area.left + across.share(value) * (area.right - area.left);
  const y = (/** @type {number} */ value) =>
    area.bottom - up.share(value) * (area.bottom - area.top);
  const picture = svg(
    "svg",
    { class: "chart", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label },
    svg("text", { x: 0, y: 12 }, up.unit),
  );
  for (const { at, label: text } of up.ticks) {
    picture.append(
      svg("path", { class: "grid", d: `M${area.left} ${y(at)}H${area.right}` }),
      svg("text", { x: area.left - 6, y: y(at) + 4, "text-anchor": "end" }, text),
    );
  }
  let taken = -Infinity;
  for (const { at, label: text } of across.ticks) {
    const half = (text.length * CHARACTER_WIDTH) / 2;
    const middle = Math.max(half, Math.min(x(at), width - half));
    if (middle - half < taken || (middle !== x(at) && across.ticks.length > 20)) continue;
    taken = middle + half + 12;
    picture.append(
      svg("path", { class: "axis", d: `M${x(at)} ${area.bottom}v4` }),
      svg("text", { x: middle, y: height - 4, "text-anchor": "middle" }, text),
    );
  }
  picture.append(svg("path", { class: "axis", d: `M${area.left} ${area.bottom}H${area.right}` }));
  return { picture, x, y, area };
}

/**
 * The class that gives a value of the compared key its colour, which it keeps in every figure.
 * @param {number} place
 */
function colourClass(place) {
  return `colour-${Math.max(place, 0) % COLOURS}`;
}

/**
 * Each place also has its own shape, for print and for readers who see fewer colours.
 * @param {number} place
 * @param {number} x
 * @param {number} y
 */
function markerPath(place, x, y) {
  const shapes = [
    "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
    "m-3.5-3.5h7v7h-7z",
    "m0-5l4.5 8h-9z",
    "m0-5l5 5-5 5-5-5z",
    "m0 5l4.5-8h-9z",
  ];
  return `M${x} ${y}${shapes[Math.max(place, 0) % shapes.length]}`;
}

/** @param {{name: string, place: number}[]} entries */
function drawLegend(entries) {
  return html(
    "p",
    { class: "legend" },
    ...entries
      .filter((entry) => entry.name)
      .map(({ name, place }) =>
        html(
          "span",
          {},
          svg(
            "svg",
            { width: 12, height: 12, class: colourClass(place), "aria-hidden": "true" },
            svg("path", { class: "mark", d: markerPath(place, 6, 6) }),
          ),
          ` ${name}`,
        ),
      ),
  );
}
