// The overview: each candidate's ratio to the baseline, in speed and in memory.

/**
 * @typedef {object} OverviewRow
 * @property {KeyPairs} keys
 * @property {string} subject a benchmark, a point, or the mean of all
 * @property {string} candidate
 * @property {boolean} [isMean]
 * @property {number} points
 * @property {number | null} ratio
 * @property {number | null} low
 * @property {number | null} high
 * @property {string} text
 * @property {string} verdict
 */
/**
 * @typedef {object} OverviewPanel
 * @property {string} metric
 * @property {string} title
 * @property {string} meaning
 * @property {string} [leftOut] the points that the mean lacks
 * @property {OverviewRow[]} rows
 */

const FIRST_OVERVIEW_ROWS = 48;
const VERDICT_TONES = new Map([
  ["better", "good"],
  ["worse", "bad"],
  ["failed", "bad"],
  ["changed", "doubtful"],
]);

/**
 * On a logarithmic scale, where half and twice are equally far from 1. A very wide interval ends at
 * the edge, so that it does not squeeze the others.
 * @param {OverviewRow[]} rows
 * @returns {Axis}
 */
function ratioAxis(rows) {
  const ratios = rows.map((row) => row.ratio).filter((ratio) => Number(ratio) > 0);
  const [least, greatest] = extentOf([0.97, 1.03, ...ratios]);
  const reach = Math.max(1.1, (greatest / least) ** 0.25);
  const ends = extentOf([least, greatest, ...rows.flatMap((row) => [row.low, row.high])]);
  const [low, high] = [
    Math.log(Math.max(ends[0], least / reach)),
    Math.log(Math.min(ends[1], greatest * reach)),
  ];
  const share = (/** @type {number} */ ratio) =>
    0.05 + (0.9 * (Math.log(Math.max(ratio, 0)) - low)) / (high - low);
  const ticks = [1];
  for (const factor of [1000, 100, 10, 2, 4, 1.25, 1.5, 1.1, 1.05, 1.02]) {
    for (const at of [factor, factor < 1.25 ? 2 - factor : 1 / factor]) {
      const isApart = ticks.every((other) => Math.abs(share(other) - share(at)) > 0.22);
      if (isApart && share(at) >= 0 && share(at) <= 1) ticks.push(at);
    }
  }
  return { share, ticks: ticks.map((at) => ({ at, label: `${Number(at.toPrecision(3))}×` })) };
}

/**
 * @param {OverviewRow[]} rows
 * @param {boolean} hasOneCandidate which then needs no name on each row
 * @returns {ChartRow[]}
 */
function overviewChartRows(rows, hasOneCandidate) {
  return rows.map((row, i) => ({
    heading: !hasOneCandidate && row.subject !== rows[i - 1]?.subject ? row.subject : undefined,
    label: hasOneCandidate ? row.subject : shownValue(vocabulary.compared, row.candidate),
    place: rankOf(vocabulary.compared, row.candidate),
    value: row.ratio,
    low: row.low,
    high: row.high,
    text: row.text,
    tone: `${VERDICT_TONES.get(row.verdict) ?? ""} ${row.isMean ? "mean" : ""}`,
    isHollow: !["better", "worse", "changed"].includes(row.verdict),
  }));
}

/** @param {OverviewPanel} panel */
function startOverviewPanel({ metric, title, meaning, leftOut, rows }) {
  const candidates = new Set(rows.map((row) => row.candidate));
  const names = [...new Set(rows.flatMap((row) => row.keys.map(([name]) => name)))];
  const chart = html("div");
  /** @type {OverviewRow[]} */
  let passing = [];
  let limit = FIRST_OVERVIEW_ROWS;
  const more = button("", () => {
    limit = Infinity;
    draw();
    chart.tabIndex = -1;
    chart.focus({ preventScroll: true });
  });
  function draw() {
    const shown = isPrinting ? passing : passing.slice(0, limit);
    const chartRows = overviewChartRows(shown, candidates.size === 1);
    const nothing = html("p", { class: "faint" }, "No rows pass the filter.");
    chart.replaceChildren(
      shown.length ? drawRowChart(chartRows, ratioAxis(shown), 1, false) : nothing,
    );
    more.hidden = shown.length === passing.length;
    more.textContent = `Show all ${countText(passing.length)} rows`;
  }
  const download = downloadLink(`overview of ${metric}`, () => [
    [...names, "metric", "points", "ratio", "ratio_low", "ratio_high", "verdict"],
    ...passing.map((row) => [
      ...names.map((name) => new Map(row.keys).get(name)),
      metric,
      row.points,
      row.ratio,
      row.low,
      row.high,
      row.verdict,
    ]),
  ]);
  printWatchers.push(draw);
  watchAddressValues(["filter"], () => {
    passing = filteredByPairs(rows, names);
    draw();
  });
  return html(
    "figure",
    {},
    html("figcaption", {}, html("b", {}, title), " ", download, html("small", {}, meaning)),
    chart,
    more,
    leftOut && html("p", { class: "detail" }, `The mean leaves out ${leftOut}.`),
  );
}

/** @param {OverviewPanel[]} panels */
function startOverview(panels) {
  part("#overview h2").after(html("div", { class: "figures" }, ...panels.map(startOverviewPanel)));
}
