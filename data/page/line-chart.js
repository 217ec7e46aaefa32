// A metric over an argument or a percentile, with a line for each target.

/**
 * @typedef {object} LinePoint
 * @property {number} x
 * @property {number | null} y null where it failed
 * @property {number | null} [low]
 * @property {number | null} [high]
 * @property {string} [text]
 */
/** @typedef {{name: string, place: number, points: LinePoint[]}} Line */
/**
 * @typedef {object} LineChart
 * @property {string} label
 * @property {string} [unit]
 * @property {string} xTitle
 * @property {Tick[]} ticks
 * @property {boolean} isLog
 * @property {Line[]} lines
 */

/** Values that span this factor get a logarithmic axis. */
const LOG_SPREAD = 50;
const MOST_MARKERS = 40;
const DODGE = 3;

/**
 * @param {LineChart} chart
 * @returns {Axis}
 */
function horizontalAxis({ lines, ticks, isLog }) {
  const turn = isLog ? Math.log : (/** @type {number} */ value) => value;
  const [low, high] = extentOf(lines.flatMap((line) => line.points.map((point) => turn(point.x))));
  return { share: (value) => 0.04 + (0.92 * (turn(value) - low)) / (high - low || 1), ticks };
}

/**
 * @param {Frame} frame
 * @param {Line} line
 * @param {number} aside in pixels, so that no line's intervals hide another's
 */
function drawLine(frame, { place, points }, aside) {
  const { y, area } = frame;
  const x = (/** @type {number} */ at) => frame.x(at) + aside;
  const group = svg("g", { class: colourClass(place) });
  const moves = points.map((point, i) =>
    point.y === null
      ? ""
      : `${i && points[i - 1].y !== null ? "L" : "M"}${x(point.x)} ${y(point.y)}`,
  );
  const intervals = points.map(({ x: at, low, high }) =>
    typeof low === "number" && typeof high === "number" ? `M${x(at)} ${y(low)}V${y(high)}` : "",
  );
  group.append(
    svg("path", { class: "line", d: moves.join("") }),
    svg("path", { class: "interval", d: intervals.join("") }),
  );
  const marked = points.filter((point) => point.text);
  for (const point of marked) {
    const title = svg("title", {}, point.text);
    if (point.y === null)
      group.append(
        svg(
          "path",
          { class: "cross", d: `M${x(point.x) - 4} ${area.bottom - 10}l8 8m0-8l-8 8` },
          title,
        ),
      );
    else if (marked.length <= MOST_MARKERS)
      group.append(
        svg("path", { class: "mark", d: markerPath(place, x(point.x), y(point.y)) }, title),
      );
  }
  return group;
}

/**
 * @param {LineChart} chart
 * @param {number} width
 */
function drawLineChart(chart, width) {
  const points = chart.lines.flatMap((line) => line.points);
  const [low, high] = extentOf(points.flatMap((point) => [point.y, point.low, point.high]));
  const [least, greatest] = extentOf(points.map((point) => point.y));
  const up =
    low > 0 && greatest > LOG_SPREAD * least
      ? logAxis([low, high], chart.unit)
      : linearAxis([Math.min(low, 0), Math.max(high, 0)], chart.unit);
  const frame = drawFrame({
    width,
    height: 220,
    label: chart.label,
    across: horizontalAxis(chart),
    up,
  });
  fill(
    frame.picture,
    {},
    chart.lines.map((line, i) => drawLine(frame, line, (i - (chart.lines.length - 1) / 2) * DODGE)),
  );
  const hasFailed = points.some((point) => point.y === null);
  return [
    frame.picture,
    html("p", { class: "x-title" }, chart.xTitle, chart.isLog && " (logarithmic)"),
    drawLegend(chart.lines),
    hasFailed && html("p", { class: "faint" }, "A cross marks a point without a good run."),
  ];
}
