// A figure for each benchmark and metric, drawn from the table of measurements; and the tails.

const FIRST_FIGURES = 18;
const MOST_BARS = 40;
const MOST_LINES = 12;
const LEAST_LINE_LENGTH = 3;

/** @typedef {{benchmark?: string, metric: string, better: string}} Direction */
/**
 * @typedef {object} FigurePlan
 * @property {Row[]} rows
 * @property {number} across the place of the horizontal axis's key, or -1 for bars
 */
/**
 * @typedef {object} Tail
 * @property {KeyPairs} keys
 * @property {string} label
 * @property {string} [unit]
 * @property {string} [better]
 * @property {string} csv
 * @property {Tick[]} ticks
 * @property {{name: string, value?: string, points: LinePoint[]}[]} lines
 */

/**
 * @param {Sheet} sheet
 * @param {Row} row
 */
function estimateIn(sheet, [exact, cells]) {
  const [value, low, high] = ["median", "median_low", "median_high"].map(
    (name) => /** @type {number | null} */ (exact[sheet.columns.lastIndexOf(name)]),
  );
  return { value, low, high, text: cells[0][0], detail: cells[0][3] ?? "" };
}

/**
 * The swept key with the most values, if they are enough for a line.
 * @param {Sheet} sheet
 * @param {Row[]} rows
 */
function placeAcross(sheet, rows) {
  const counts = sheet.keys.map((name, place) =>
    keys.get(name)?.isSwept && name !== vocabulary.compared
      ? new Set(rows.map(([exact]) => exact[place])).size
      : 0,
  );
  const most = Math.max(...counts);
  return most >= LEAST_LINE_LENGTH ? counts.indexOf(most) : -1;
}

/**
 * Keys on no axis are never pooled: each value gets its own figure of lines, or its own bar.
 * @param {Sheet} sheet
 * @param {Row[]} rows of one benchmark and metric
 * @returns {FigurePlan[]}
 */
function plansOfMetric(sheet, rows) {
  const across = placeAcross(sheet, rows);
  if (across < 0) return [{ rows, across }];
  const fixed = sheet.keys
    .map((_, place) => place)
    .filter((place) => place !== across && sheet.keys[place] !== vocabulary.compared);
  return groupBy(rows, ([exact]) => [
    exact[across] === null,
    fixed.map((place) => exact[place]),
  ]).map((panel) => ({ rows: panel, across: panel[0][0][across] === null ? -1 : across }));
}

/**
 * Every benchmark's first metric comes before any benchmark's second. If not all figures are shown
 * at first, each metric's first one also comes before any metric's second.
 * @param {Sheet} sheet
 * @param {Row[]} rows
 */
function planFigures(sheet, rows) {
  const [benchmark, metric] = [sheet.keys.indexOf("benchmark"), sheet.keys.length - 1];
  const turns = groupBy(rows, ([exact]) => exact[benchmark] ?? null).flatMap((ofBenchmark) =>
    groupBy(ofBenchmark, ([exact]) => exact[metric])
      .sort((a, b) => rankOf("metric", a[0][0][metric]) - rankOf("metric", b[0][0][metric]))
      .map((ofMetric, turn) => ({ ofMetric, turn })),
  );
  const ordered = turns
    .sort((a, b) => a.turn - b.turn)
    .map(({ ofMetric }) => plansOfMetric(sheet, ofMetric));
  const plans = ordered.flat();
  return plans.length <= FIRST_FIGURES
    ? plans
    : [...ordered.map(([first]) => first), ...ordered.flatMap((panels) => panels.slice(1))];
}

/**
 * @param {number} drawn
 * @param {number} all
 * @param {string} nouns
 */
function noteOnPart(drawn, all, nouns) {
  const note = `The first ${drawn} of ${countText(all)} ${nouns} are drawn.`;
  return drawn < all && html("p", { class: "faint" }, note, " The filter chooses others.");
}

/**
 * @param {Sheet} sheet
 * @param {Row[]} rows
 * @param {string | undefined} unit
 */
function drawBars(sheet, rows, unit) {
  const compared = sheet.keys.indexOf(vocabulary.compared);
  const varying = sheet.keys.map((_, place) => place).filter((place) => varies(rows, place));
  const labelled = varying.includes(compared) ? [compared] : varying;
  const describe = (/** @type {Row} */ [exact], /** @type {number[]} */ places) =>
    places.map((place) => pairText(sheet.keys[place], exact[place])).join(" ");
  const headed = varying.filter((place) => !labelled.includes(place));
  const drawn = isPrinting ? rows : rows.slice(0, MOST_BARS);
  const bars = groupBy(drawn, (row) => describe(row, headed)).flatMap((block) =>
    block.map((row, i) => ({
      ...estimateIn(sheet, row),
      heading: i ? undefined : describe(row, headed),
      label: describe(row, labelled),
      place: rankOf(vocabulary.compared, row[0][compared]),
      tone: TONES[row[1][0][2] ?? 0],
    })),
  );
  const axis = linearAxis(
    extentOf([0, ...bars.flatMap((bar) => [bar.value, bar.low, bar.high])]),
    unit,
    4,
  );
  return [drawRowChart(bars, axis, 0, true), noteOnPart(bars.length, rows.length, "points")];
}

/**
 * Numbers stand at their values. Sizes, versions and dates stand at even steps.
 * @param {string} name
 * @param {string[]} values ascending
 */
function ticksOfKey(name, values) {
  const numbers = values.map(Number);
  const areNumbers = numbers.every(
    (number, i) => Number.isFinite(number) && (i === 0 || number > numbers[i - 1]),
  );
  const last = numbers[numbers.length - 1];
  const isLog =
    areNumbers &&
    numbers[0] > 0 &&
    last > 8 * numbers[0] &&
    numbers[numbers.length >> 1] < last / 3;
  return {
    isLog,
    ticks: values.map((value, i) => ({
      at: areNumbers ? numbers[i] : i,
      label: shownValue(name, value),
    })),
  };
}

/**
 * @param {Sheet} sheet
 * @param {FigurePlan} plan
 * @param {{label: string, unit?: string}} about
 * @param {number} width
 */
function drawLines(sheet, { rows, across }, about, width) {
  const [name, compared] = [sheet.keys[across], sheet.keys.indexOf(vocabulary.compared)];
  const values = [...new Set(rows.map(([exact]) => `${exact[across]}`))].sort(
    (a, b) => rankOf(name, a) - rankOf(name, b),
  );
  const { isLog, ticks } = ticksOfKey(name, values);
  const places = new Map(values.map((value, i) => [value, ticks[i].at]));
  const all = groupBy(rows, ([exact]) => exact[compared] ?? null);
  const lines = all
    .slice(0, MOST_LINES)
    .map((ofLine) => {
      const lineName = pairText(vocabulary.compared, ofLine[0][0][compared]);
      const points = ofLine.map((row) => {
        const { value, low, high, text, detail } = estimateIn(sheet, row);
        return {
          x: Number(places.get(`${row[0][across]}`)),
          y: value,
          low,
          high,
          text: `${lineName} ${pairText(name, row[0][across])}: ${text} ${detail}`,
        };
      });
      return {
        name: lineName,
        place: rankOf(vocabulary.compared, ofLine[0][0][compared]),
        points: points.sort((a, b) => a.x - b.x),
      };
    })
    .sort((a, b) => a.place - b.place);
  return [
    ...drawLineChart({ ...about, xTitle: keyTitle(name), ticks, isLog, lines }, width),
    noteOnPart(lines.length, all.length, "lines"),
  ];
}

/**
 * @param {string} title
 * @param {string | undefined} better
 * @param {HTMLElement} download
 * @param {Child[]} content
 */
function captioned(title, better, download, content) {
  return html(
    "figure",
    {},
    html(
      "figcaption",
      {},
      html("b", {}, title),
      " ",
      download,
      better && html("small", {}, `${better} is better`),
    ),
    ...content,
  );
}

/**
 * @param {Sheet} sheet
 * @param {Direction[]} directions
 * @param {FigurePlan} plan
 * @param {number} width
 */
function drawFigure(sheet, directions, plan, width) {
  const [[exact]] = plan.rows;
  const metric = exact[sheet.keys.length - 1];
  const common = sheet.keys
    .slice(0, -1)
    .map((name, place) => !varies(plan.rows, place) && pairText(name, exact[place]))
    .filter(Boolean);
  const label = `${common.join(" ") || "All points"}: ${shownValue("metric", metric)}`;
  const unit = `${exact[sheet.keys.length] ?? ""}`;
  const direction = directions.find(
    (one) => one.metric === metric && one.benchmark === exact[sheet.keys.indexOf("benchmark")],
  );
  const download = downloadLink(label, () => [sheet.columns, ...plan.rows.map(([cells]) => cells)]);
  return captioned(
    label,
    direction?.better,
    download,
    plan.across < 0
      ? drawBars(sheet, plan.rows, unit)
      : drawLines(sheet, plan, { label, unit }, width),
  );
}

/**
 * @template Plan
 * @param {string} id of the section
 * @param {() => Plan[]} plan is called after each change of the filter
 * @param {(plan: Plan, width: number) => HTMLElement} draw
 */
function startFigureGrid(id, plan, draw) {
  const parent = html("div", { class: "figures" });
  let width = 0;
  const list = partialList({
    parent,
    first: FIRST_FIGURES,
    nouns: "figures",
    render: (/** @type {Plan} */ one) => draw(one, width),
  });
  const measure = () => {
    width = parseFloat(getComputedStyle(parent).gridTemplateColumns) || 400;
  };
  part(`#${id}`).append(parent, list.footer);
  measure();
  watchWidth(parent, () => {
    measure();
    list.redraw();
  });
  watchAddressValues(["filter"], () => list.show(plan()));
}

/** @param {Sheet} sheet */
function startFigures(sheet) {
  const directions = readData("directions");
  startFigureGrid(
    "figures",
    () => planFigures(sheet, filteredRows(sheet)),
    (plan, width) => drawFigure(sheet, directions, plan, width),
  );
}

/** @param {Tail[]} tails */
function startTails(tails) {
  startFigureGrid(
    "tails",
    () => filteredByPairs(tails),
    (tail, width) => {
      const targets = filtered(tail.lines, ["target"], (line) => [line.value ?? null]);
      const lines = targets.map((line) => ({ ...line, place: rankOf("target", line.value) }));
      const chart = drawLineChart({ ...tail, lines, xTitle: "percentile", isLog: true }, width);
      return captioned(
        tail.label,
        tail.better,
        downloadLink(tail.label, () => tail.csv),
        chart,
      );
    },
  );
}
