// What the large chart tells about one of its points.

/** @param {number} position */
function describeCommit(position) {
  const { along, commits } = followed();
  const { subject, date, url } = commits[position];
  const name = `${keyTitle(along)} ${shownValue(along, followedValues()[position])}`;
  return html(
    "p",
    {},
    html("b", {}, url ? html("a", { href: url }, name) : name),
    subject && ` “${subject}”`,
    date && html("small", {}, ` ${date}`),
  );
}

/**
 * @param {Series} series
 * @param {Step} step
 */
function describeStep({ unit }, { value, low, high, runs, origins }) {
  const interval =
    low <= high
      ? `, with a 95% interval from ${quantityText(low, unit)} to ${quantityText(high, unit)}`
      : "";
  const where = originsIn([origins]).map(({ shown, host, date }) =>
    [shown && `in batch ${shown}`, host && `on ${host}`, date && `on ${date}`]
      .filter(Boolean)
      .join(" "),
  );
  return html(
    "p",
    {},
    html("b", { title: `${value} ${unit ?? ""}` }, quantityText(value, unit)),
    runs > 1 ? ` is the median of ${runs} runs${interval}.` : " comes from one run.",
    where.length > 0 && html("small", {}, ` Measured ${where.join(", and ")}.`),
  );
}

/**
 * @param {SeriesView} view
 * @param {number} position
 * @returns {Child[]}
 */
function describePoint({ series, steps, failures }, position) {
  const step = steps.find((one) => one.position === position);
  const reasons = failures.get(position);
  const { unmeasured } = followed().commits[position];
  return [
    describeCommit(position),
    step && describeStep(series, step),
    !step && !reasons && html("p", {}, "This series was not measured here."),
    reasons &&
      html(
        "p",
        { class: "bad" },
        `${step ? "Some runs" : "Every run"} failed: ${reasons.join("; ")}. `,
        html("a", { href: "#failures" }, "See the output"),
      ),
    ...series.changes
      .filter((change) => change.first === position)
      .map((change) => html("p", { class: change.tone }, change.text)),
    step?.note && html("p", { class: "doubtful" }, `New conditions: ${step.note}.`),
    !!unmeasured &&
      html(
        "p",
        { class: "faint" },
        unmeasured > 1
          ? `The ${countText(unmeasured)} commits before it were not measured.`
          : "The commit before it was not measured.",
      ),
  ];
}

/**
 * The positions at which something happened, ascending.
 * @param {SeriesView} view
 */
function markedPositions({ series, steps, failures }) {
  const marked = [
    ...series.changes.map((change) => change.first),
    ...failures.keys(),
    ...steps.filter((step) => step.note).map((step) => step.position),
  ];
  return marked.sort((a, b) => a - b);
}
