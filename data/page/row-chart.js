// A chart with a row for each value. Its labels are ordinary text, so they wrap on a narrow screen.

/**
 * @typedef {object} ChartRow
 * @property {string} [heading] stands above it
 * @property {string} label
 * @property {number} place of its colour and shape
 * @property {number | null} value
 * @property {number | null} low
 * @property {number | null} high
 * @property {string} text
 * @property {string} [tone]
 * @property {boolean} [isHollow]
 */

// A long chart repeats its scale, so that one is always on the screen.
const ROWS_UNDER_ONE_SCALE = 12;
const ROWS_WITHOUT_TOP_SCALE = 4;

/**
 * @param {Axis} axis
 * @param {number} value
 */
function percentAt(axis, value) {
  return `${(100 * Math.max(0, Math.min(axis.share(value), 1))).toFixed(2)}%`;
}

/**
 * @param {ChartRow} row
 * @param {Axis} axis
 * @param {number} origin where bars start, or the line that marks no change
 * @param {boolean} hasBars
 */
function drawTrack({ place, value, low, high, isHollow }, axis, origin, hasBars) {
  const upright = (/** @type {number} */ at, /** @type {string} */ style) =>
    svg("line", {
      class: style,
      x1: percentAt(axis, at),
      x2: percentAt(axis, at),
      y1: 0,
      y2: "100%",
    });
  const level = (
    /** @type {number} */ from,
    /** @type {number} */ to,
    /** @type {string} */ style,
  ) =>
    svg("line", {
      class: style,
      x1: percentAt(axis, from),
      x2: percentAt(axis, to),
      y1: "50%",
      y2: "50%",
    });
  return svg(
    "svg",
    { class: `track ${colourClass(place)}`, "aria-hidden": "true" },
    ...axis.ticks.map((tick) => upright(tick.at, "grid")),
    upright(origin, "axis"),
    value !== null && hasBars && level(origin, value, "bar"),
    low !== null && high !== null && level(low, high, hasBars ? "interval ink" : "interval"),
    value !== null &&
      !hasBars &&
      svg(
        "svg",
        { x: percentAt(axis, value), y: "50%" },
        svg("path", { class: isHollow ? "mark hollow" : "mark", d: markerPath(place, 0, 0) }),
      ),
  );
}

/** @param {Axis} axis */
function drawScale(axis) {
  const ticks = axis.ticks.map((tick) =>
    svg("text", { x: percentAt(axis, tick.at), y: 14, "text-anchor": "middle" }, tick.label),
  );
  return [
    html("span"),
    svg("svg", { class: "track scale", "aria-hidden": "true" }, ...ticks),
    html("span", { class: "row-value faint" }, axis.unit),
  ];
}

/**
 * @param {ChartRow[]} rows
 * @param {Axis} axis
 * @param {number} origin
 * @param {boolean} hasBars
 */
function drawRowChart(rows, axis, origin, hasBars) {
  const hasHeadings = rows.some((row) => row.heading);
  const cells = [];
  let due = 0;
  for (const [i, row] of rows.entries()) {
    const mayBreak = !hasHeadings || row.heading || i >= due + ROWS_UNDER_ONE_SCALE;
    if (i >= due && mayBreak && rows.length - i > ROWS_WITHOUT_TOP_SCALE) {
      cells.push(...drawScale(axis));
      due = i + ROWS_UNDER_ONE_SCALE;
    }
    cells.push(
      row.heading && html("b", { class: "row-heading" }, row.heading),
      html("span", { class: "row-label" }, row.label),
      drawTrack(row, axis, origin, hasBars),
      html("span", { class: `row-value ${row.tone ?? ""}` }, row.text),
    );
  }
  return fill(html("div", { class: "rows" }), {}, [...cells, ...drawScale(axis)]);
}
