// The large chart of a series, with its changes, gaps, failures and new machines.

/**
 * @typedef {object} SeriesView
 * @property {Series} series
 * @property {Step[]} steps
 * @property {Map<number, string[]>} failures
 * @property {Series[]} others that are drawn beside it
 * @property {number} from the first position in sight
 * @property {number} to the last
 * @property {boolean} fromZero
 */

/** Up to so many pixels apart, values are a line without dots. */
const LEAST_DOT_DISTANCE = 5;

/** @param {Series} series */
function seriesPlace(series) {
  return rankOf(vocabulary.compared, new Map(series.keys).get(vocabulary.compared));
}

/**
 * Dates say more than hashes, if there are several.
 * @param {SeriesView} view
 * @returns {Axis}
 */
function positionAxis({ from, to }) {
  const { along, commits } = followed();
  const values = followedValues();
  const inSight = commits.slice(from, to + 1);
  const hasDates =
    inSight.every((commit) => commit.date) &&
    new Set(inSight.map((commit) => commit.date)).size > Math.min(5, inSight.length / 2);
  const ticks = inSight.map((commit, i) => ({
    at: from + i,
    label: hasDates ? `${commit.date}` : shownValue(along, values[from + i]),
  }));
  return {
    share: (position) => (position - from + 0.5) / (to - from + 1),
    ticks: ticks.filter((tick, i) => tick.label !== ticks[i - 1]?.label),
  };
}

/**
 * @param {Frame} frame
 * @param {SeriesView} view
 */
function drawGaps({ x, area }, { steps, from, to }) {
  const known = [-1, ...steps.map((step) => step.position), followed().commits.length];
  return known.slice(1).flatMap((next, i) => {
    const [first, last] = [Math.max(known[i] + 1, from), Math.min(next - 1, to)];
    const width = Math.max(x(last + 0.5) - x(first - 0.5), 1);
    return first > last
      ? []
      : svg("rect", {
          class: "gap",
          x: x(first - 0.5),
          width,
          y: area.top,
          height: area.bottom - area.top,
        });
  });
}

/**
 * @param {Frame} frame
 * @param {Step[]} steps
 */
function drawIntervals({ x, y }, steps) {
  const strokes = steps
    .filter((step) => step.low <= step.high)
    .map(
      (step) =>
        `M${x(step.position).toFixed(1)} ${y(step.low).toFixed(1)}V${y(step.high).toFixed(1)}`,
    );
  return svg("path", { class: "interval soft", d: strokes.join("") });
}

/**
 * The levels on both sides of each change, as the query found them.
 * @param {Frame} frame
 * @param {SeriesView} view
 */
function drawLevels({ x, y }, { series: { changes }, steps }) {
  const stroke = (/** @type {number[]} */ [first, start, last, end]) =>
    `M${x(first)} ${y(start)}L${x(last)} ${y(end)}`;
  const strokes = [];
  let start = steps[0].position - 0.5;
  let level = NaN;
  for (const { kind, first, last, before, after } of changes) {
    const hasEnd = kind === "drift" || kind === "excursion";
    strokes.push([start, before, first - 0.5, before]);
    if (hasEnd) strokes.push([first - 0.5, kind === "drift" ? before : after, last + 0.5, after]);
    start = hasEnd ? last + 0.5 : first - 0.5;
    level = kind === "excursion" ? before : after;
  }
  if (changes.length) strokes.push([start, level, steps[steps.length - 1].position + 0.5, level]);
  return svg("path", { class: "level", d: strokes.map(stroke).join("") });
}

/**
 * @param {Frame} frame
 * @param {SeriesView} view
 */
function drawChanges({ x, area }, { series, from, to }) {
  let taken = area.left;
  return series.changes
    .filter((change) => change.first >= from && change.first <= to)
    .flatMap(({ first, tone, size }) => {
      const half = (size.length * CHARACTER_WIDTH) / 2 + 3;
      const middle = Math.max(area.left + half, Math.min(x(first - 0.5), area.right - half));
      const hasRoom = middle - half >= taken;
      if (hasRoom) taken = middle + half;
      return [
        svg("path", { class: `rule ${tone}`, d: `M${x(first - 0.5)} ${area.top}V${area.bottom}` }),
        hasRoom &&
          svg("text", { class: tone, x: middle, y: area.top - 6, "text-anchor": "middle" }, size),
      ];
    });
}

/**
 * @param {number} x
 * @param {number} y
 */
function crossPath(x, y) {
  return `M${x - 4} ${y - 4}l8 8m0-8l-8 8`;
}

/**
 * @param {Frame} frame
 * @param {SeriesView} view
 * @param {Step[]} inSight
 */
function drawEvents({ x, area }, { failures, from, to }, inSight) {
  const failed = [...failures.keys()].filter((position) => position >= from && position <= to);
  const moved = inSight.filter((step) => step.note).map((step) => x(step.position - 0.5));
  return [
    failed.length > 0 &&
      svg("path", {
        class: "cross bad",
        d: failed.map((position) => crossPath(x(position), area.bottom - 7)).join(""),
      }),
    moved.length > 0 &&
      svg("path", {
        class: "machine",
        d: moved
          .map((at) => `M${at} ${area.top}l5 -5h-10zV${moved.length > 20 ? area.top : area.bottom}`)
          .join(""),
      }),
  ];
}

/**
 * @param {Frame} frame
 * @param {Series} series
 * @param {Step[]} steps those in sight
 */
function drawCourse(frame, series, steps) {
  const { x, y } = frame;
  const place = seriesPlace(series);
  const course = {
    positions: steps.map((step) => step.position),
    values: steps.map((step) => step.value),
  };
  const dots =
    x(1) - x(0) >= LEAST_DOT_DISTANCE
      ? steps.map((step) => `M${x(step.position).toFixed(1)} ${y(step.value).toFixed(1)}h0`)
      : [];
  return svg(
    "g",
    { class: colourClass(place) },
    drawIntervals(frame, steps),
    svg("path", { class: "line thin", d: coursePath(course, x, y) }),
    svg("path", { class: "dots", d: dots.join("") }),
  );
}

/**
 * @param {SeriesView} view
 * @param {number} width
 * @param {number} height
 */
function drawSeriesChart(view, width, height) {
  const { series, others, from, to } = view;
  const courses = [view.steps, ...others.map(stepsOf)].map((steps) =>
    steps.filter((step) => step.position >= from && step.position <= to),
  );
  const extent = extentOf([
    view.fromZero ? 0 : null,
    ...courses.flat().flatMap((step) => [step.value, step.low, step.high]),
  ]);
  const label = `${series.title}: ${series.metric}`;
  const frame = drawFrame({
    width,
    height,
    top: 26,
    label,
    across: positionAxis(view),
    up: linearAxis(extent, series.unit, 7),
  });
  const { left, right, top, bottom } = frame.area;
  // An inner picture cuts off the levels where they leave the view.
  const levels = svg(
    "svg",
    {
      class: "clip",
      x: left,
      y: top,
      width: right - left,
      height: bottom - top,
      viewBox: `${left} ${top} ${right - left} ${bottom - top}`,
    },
    drawLevels(frame, view),
  );
  fill(frame.picture, {}, [
    ...drawGaps(frame, view),
    ...others.map((other, i) => drawCourse(frame, other, courses[i + 1])),
    drawCourse(frame, series, courses[0]),
    levels,
    ...drawChanges(frame, view),
    ...drawEvents(frame, view, courses[0]),
  ]);
  return frame;
}

function drawSeriesKey() {
  /** @type {[string, string, string][]} */
  const marks = [
    ["median, with its 95% interval", "interval colour-0", "M7 1v12M7 7m-1.5 0h3"],
    ["level", "level", "M0 7h14"],
    ["regression that stands", "rule bad", "M7 0v14"],
    ["improvement", "rule good", "M7 0v14"],
    ["mended or accepted", "rule faint", "M7 0v14"],
    ["new machine or set-up", "machine", "M7 6l5 -5h-10zV14"],
    ["failed runs", "cross bad", crossPath(7, 7)],
    ["no value", "gap", "M1 0h12v14h-12z"],
  ];
  return html(
    "p",
    { class: "legend" },
    ...marks.map(([name, style, d]) =>
      html(
        "span",
        {},
        svg(
          "svg",
          { width: 14, height: 14, "aria-hidden": "true" },
          svg("path", { class: style, d }),
        ),
        ` ${name}`,
      ),
    ),
  );
}
