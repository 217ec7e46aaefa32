// A small chart of every series, which links to the large one.

const FIRST_SERIES = 120;
const SPARK_WIDTH = 200;
const SPARK_HEIGHT = 44;
const URGENCY = ["bad", "doubtful"];

/**
 * A path through the values, which breaks at gaps. Of the values that share a column of pixels it
 * draws the least and the greatest, so that no spike is lost.
 * @param {{positions: number[], values: number[]}} course
 * @param {(position: number) => number} x
 * @param {(value: number) => number} y
 */
function coursePath({ positions, values }, x, y) {
  let path = "";
  for (let first = 0, end = 0; first < positions.length; first = end) {
    const column = Math.round(x(positions[first]));
    while (end < positions.length && Math.round(x(positions[end])) === column) end++;
    const [low, high] = extentOf(values.slice(first, end));
    const isJoined =
      first > 0 &&
      (positions[first] === positions[first - 1] + 1 || column - x(positions[first - 1]) < 2);
    const [from, to] = values[first] > values[end - 1] ? [high, low] : [low, high];
    path += `${isJoined ? "L" : "M"}${column} ${y(from).toFixed(1)}V${y(to).toFixed(1)}`;
  }
  return path;
}

/** @param {Series} series */
function drawSparkline(series) {
  const course = courseOf(series);
  const [least, greatest] = extentOf(course.values);
  // At least a tenth of the value fits, so that calm series look calm.
  const span = Math.max(greatest - least, Math.abs(greatest) / 10) || 1;
  const x = (/** @type {number} */ position) =>
    ((position + 0.5) / followed().commits.length) * SPARK_WIDTH;
  const y = (/** @type {number} */ value) =>
    SPARK_HEIGHT / 2 - ((value - (least + greatest) / 2) / span) * (SPARK_HEIGHT - 8);
  const failures = [...failuresOf(series).keys()].map(
    (position) => `M${x(position).toFixed(1)} ${SPARK_HEIGHT}v-6`,
  );
  return svg(
    "svg",
    {
      class: "spark",
      viewBox: `0 0 ${SPARK_WIDTH} ${SPARK_HEIGHT}`,
      preserveAspectRatio: "none",
      "aria-hidden": "true",
    },
    ...series.changes.map((change) =>
      svg("path", {
        class: `rule ${change.tone}`,
        d: `M${x(change.first - 0.5)} 0V${SPARK_HEIGHT}`,
      }),
    ),
    svg("path", { class: "line colour-0", d: coursePath(course, x, y) }),
    failures.length > 0 && svg("path", { class: "cross bad", d: failures.join("") }),
  );
}

/**
 * Gives an item of a written list its small chart, if it is about a series.
 * @param {Element} item
 */
function withSparkline(item) {
  const place = item.getAttribute("data-series");
  if (place === null || item.querySelector("svg")) return item;
  const href = `${part("a", item).getAttribute("href")}`;
  item.append(
    html(
      "a",
      { href, tabindex: -1, "aria-hidden": "true" },
      drawSparkline(followed().series[Number(place)]),
    ),
  );
  return item;
}

/** @param {Series} series */
function isFailing(series) {
  const last = followed().commits.length - 1;
  return failuresOf(series).has(last) && !unpack(series.position).includes(last);
}

/**
 * "8 commits ago", if its newest value is older than the history's.
 * @param {Series} series
 */
function ageOf(series) {
  const missed = followed().commits.length - 1 - Number(unpack(series.position).pop());
  const noun = followed().along === "commit" ? "commit" : "value";
  return missed > 0 && `${countText(missed)} ${noun}${missed === 1 ? "" : "s"} ago`;
}

/**
 * The change that the reader should know of: the newest of the most urgent ones.
 * @param {Series} series
 */
function leadingChange({ changes }) {
  const newestFirst = [...changes].reverse();
  return (
    URGENCY.map((tone) => newestFirst.find((change) => change.tone === tone)).find(Boolean) ??
    newestFirst[0]
  );
}

/** @param {Series} series */
function urgencyOf(series) {
  const change = leadingChange(series);
  if (change?.tone === "bad") return 0;
  if (isFailing(series)) return 1;
  if (ageOf(series)) return 2;
  return change ? 3 : 4;
}

/** @param {Series} series */
function seriesCard(series) {
  const change = leadingChange(series);
  const news =
    change && [change.size, change.state !== "stands" && change.state].filter(Boolean).join(" ");
  const newest = powerOfTen(series.exponent)(Number(unpack(series.value).pop()));
  const age = !isFailing(series) && ageOf(series);
  return html(
    "a",
    { class: "card", href: `#${new URLSearchParams({ series: series.id })}` },
    html("b", {}, series.title),
    html("span", { class: "faint" }, series.metric),
    drawSparkline(series),
    html(
      "span",
      { class: "newest" },
      isFailing(series)
        ? html("b", { class: "bad" }, "fails")
        : quantityText(newest, series.unit, 3),
      " ",
      age && html("b", { class: "doubtful" }, `${age} `),
      news && html("b", { class: change.tone }, news),
    ),
  );
}

/**
 * Which values pass the address's filter. A host, a batch or a commit picks some of a series.
 * @returns {StepTest}
 */
function stepFilter() {
  const terms = readFilter(addressValue("filter")).terms.map(({ values, isNegated }) => {
    const has = (/** @type {string} */ name, /** @type {string} */ value) =>
      Boolean(values.get(name)?.has(value));
    const hasOrigin = (/** @type {number} */ set) =>
      ["batch", "host"].some((name) => originValues([set], name).some((one) => has(name, one)));
    return {
      isNegated,
      has,
      byPosition: followedValues().map((value) => has(followed().along, value)),
      byOrigins: vocabulary.originSets.map((_, set) => hasOrigin(set)),
    };
  });
  return (series) => {
    const bySeries = terms.map(
      ({ has }) =>
        series.keys.some(([name, value]) => has(name, value)) ||
        series.changes.some((change) => has("verdict", change.verdict)),
    );
    return (position, origins) =>
      terms.every(
        (term, i) =>
          term.isNegated !== (bySeries[i] || term.byPosition[position] || term.byOrigins[origins]),
      );
  };
}

/**
 * Those of which any value passes.
 * @param {Series[]} all
 */
function filteredSeries(all) {
  if (!addressValue("filter")) return all;
  const passes = stepFilter();
  return all.filter((series) => {
    const [isWanted, origins] = [passes(series), unpack(series.origins)];
    return unpack(series.position).some((position, i) => isWanted(position, origins[i]));
  });
}

function startSeriesList() {
  const all = followed()
    .series.map((series) => ({ series, urgency: urgencyOf(series) }))
    .sort((a, b) => a.urgency - b.urgency)
    .map(({ series }) => series);
  const parent = html("div", { class: "cards" });
  /** @type {Map<Series, HTMLElement>} */
  const cards = new Map();
  const list = partialList({
    parent,
    first: FIRST_SERIES,
    nouns: "series",
    render(/** @type {Series} */ series) {
      const card = cards.get(series) ?? seriesCard(series);
      cards.set(series, card);
      return card;
    },
  });
  const download = downloadLink(
    "series",
    () => seriesLines(filteredSeries(followed().series), stepFilter()),
    "Download as CSV",
  );
  part("#series").append(html("p", {}, download), parent, list.footer);
  watchAddressValues(["filter"], () => list.show(filteredSeries(all)));
}
