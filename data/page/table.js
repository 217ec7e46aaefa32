// A sheet as a table that follows the filter, sorts by meaning, and fits any screen.

const FIRST_ROWS = 30;

/**
 * @typedef {object} Column
 * @property {string} id in the address
 * @property {string} title
 * @property {boolean} [isNumeric]
 * @property {boolean} [isKey]
 * @property {boolean} [staysOnLine] its small print does not wrap
 * @property {(row: Row) => Cell} cell
 */

/** @param {Sheet} sheet */
function verdictPlace(sheet) {
  return sheet.headings.map((heading) => heading.title).lastIndexOf("verdict");
}

/** @param {Sheet} sheet */
function learnVerdicts(sheet) {
  const place = verdictPlace(sheet);
  if (place < 0) return;
  const words = new Set(sheet.rows.map(([, cells]) => cells[place][0]));
  learnKey({ name: "verdict", title: "verdict", values: Array.from(words, (word) => [word]) });
}

/** @param {Sheet} sheet */
function filteredRows(sheet) {
  const verdict = verdictPlace(sheet);
  const at = sheet.columns.lastIndexOf("at");
  const names = [...sheet.keys, "batch", "host"];
  if (verdict >= 0) names.push("verdict");
  if (commitData) names.push(commitData.along);
  return filtered(sheet.rows, names, ([exact, cells, origins], name) => {
    if (sheet.keys.includes(name)) return [exact[sheet.keys.indexOf(name)]];
    if (name === commitData?.along) return [exact[at]];
    return name === "verdict" ? [cells[verdict][0]] : originValues(origins, name);
  });
}

/**
 * @param {Row[]} rows
 * @param {number} place of an exact cell
 */
function varies(rows, place) {
  return rows.some(([exact]) => exact[place] !== rows[0][0][place]);
}

/**
 * @param {string} name
 * @param {number} place
 * @returns {Column}
 */
function keyColumn(name, place) {
  const isOrdered = keys.get(name)?.isOrdered;
  return {
    id: name,
    title: keyTitle(name),
    isKey: true,
    cell: ([exact]) => [
      shownValue(name, exact[place]),
      isOrdered && exact[place] !== null ? rankOf(name, exact[place]) : null,
    ],
  };
}

/**
 * @param {Row} row
 * @returns {Cell}
 */
function originCell([, , sets]) {
  const origins = originsIn(sets);
  const names = origins.map((origin) => origin.shown ?? origin.host);
  const details = new Set(
    origins.map((origin) => [origin.date, origin.host].filter(Boolean).join(" ")),
  );
  const order = origins.length ? vocabulary.origins.indexOf(origins[0]) : null;
  if (origins.length > 3) return [`${origins.length} batches`, order];
  return [[...new Set(names)].join(", "), order, 0, [...details].join(", ")];
}

/**
 * @param {Sheet} sheet
 * @returns {Column[]}
 */
function columnsOf(sheet) {
  const ofKeys = sheet.keys
    .map(keyColumn)
    .filter(
      (column, place) => varies(sheet.rows, place) || (place === 0 && sheet.rows.length === 1),
    );
  const ofCells = sheet.headings.map((heading, place) => ({
    ...heading,
    id: ofKeys.some((column) => column.id === heading.title) ? `${heading.title}.` : heading.title,
    cell: (/** @type {Row} */ [, cells]) => cells[place],
  }));
  const showsOrigins =
    vocabulary.origins.length > 1 && !commitData && !sheet.keys.includes("batch");
  return [
    ...ofKeys,
    ...ofCells,
    ...(showsOrigins ? [{ id: "batch", title: "batch", staysOnLine: true, cell: originCell }] : []),
  ];
}

/**
 * Rows that failed stand last in either direction, and before them those without a value.
 * @param {Row[]} rows
 * @param {Column} column
 * @param {number} sign
 */
function sortedRows(rows, column, sign) {
  const entries = rows.map((row) => {
    const [text, order] = column.cell(row);
    const isAbsent = order === null && (!text || column.isNumeric);
    const hasFailed = row[3] && column.id !== "verdict";
    return { row, text, order, lateness: (hasFailed ? 2 : 0) + (isAbsent ? 1 : 0) };
  });
  entries.sort((a, b) => {
    if (a.lateness !== b.lateness) return a.lateness - b.lateness;
    if (a.order === null || b.order === null) return sign * collator.compare(a.text, b.text);
    return sign * (a.order - b.order);
  });
  return entries.map((entry) => entry.row);
}

/**
 * @param {Row} row
 * @param {Column[]} columns
 */
function tableRow(row, columns) {
  const link = row[4];
  return html(
    "tr",
    {},
    ...columns.map((column, place) => {
      const [text, , tone = 0, detail] = column.cell(row);
      const classes = [
        column.isNumeric && "number",
        column.isKey && "key",
        column.staysOnLine && "unbroken",
        TONES[tone],
      ]
        .filter(Boolean)
        .join(" ");
      const content =
        link && place === 0 ? html("a", { href: link }, text) : text && html("span", {}, text);
      return html(
        "td",
        {
          class: classes || undefined,
          "data-title": SPEAKING_KEYS.includes(column.id) ? undefined : column.title,
        },
        content,
        detail && " ",
        detail && html("small", {}, detail),
      );
    }),
  );
}

/** @param {Sheet} sheet */
function commonKeysText(sheet) {
  const common = sheet.keys
    .map((name, place) => !varies(sheet.rows, place) && pairText(name, sheet.rows[0][0][place]))
    .filter(Boolean);
  return common.length ? `All rows are of ${common.join(", ")}.` : "";
}

/**
 * @param {string} id of its section
 * @param {Sheet} sheet
 */
function startTable(id, sheet) {
  const columns = columnsOf(sheet);
  const sortName = `sort-${id}`;
  const currentSort = () => addressValue(sortName) || (verdictPlace(sheet) < 0 ? "" : "verdict");
  const headings = columns.map((column) =>
    html(
      "th",
      { scope: "col", class: column.isNumeric && "number" },
      button(column.title, () =>
        changeAddress({ [sortName]: currentSort() === column.id ? `-${column.id}` : column.id }),
      ),
    ),
  );
  const body = html("tbody");
  const table = html("table", {}, html("thead", {}, html("tr", {}, ...headings)), body);
  const section = part(`#${id}`);
  /** @type {Row[]} */
  let rows = [];

  // A table that is too wide puts its small print on a second line, and then becomes a stack of
  // small records.
  function fit() {
    for (const layout of ["roomy", "tight", "stacked"]) {
      table.className = layout;
      if (table.offsetWidth <= section.clientWidth + 1) break;
    }
  }
  const list = partialList({
    parent: body,
    first: FIRST_ROWS,
    nouns: "rows",
    render: (/** @type {Row} */ row) => tableRow(row, columns),
    after: fit,
  });
  const download = downloadLink(
    id,
    () => [sheet.columns, ...rows.map(([exact]) => exact)],
    "Download as CSV",
  );
  section.append(html("p", {}, commonKeysText(sheet), " ", download), table, list.footer);
  watchWidth(section, fit);

  watchAddressValues(["filter", sortName], () => {
    const sort = currentSort();
    const place = columns.findIndex((column) => sort === column.id || sort === `-${column.id}`);
    const sign = sort === columns[place]?.id ? 1 : -1;
    headings.forEach((heading) => heading.removeAttribute("aria-sort"));
    headings[place]?.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    rows = place < 0 ? filteredRows(sheet) : sortedRows(filteredRows(sheet), columns[place], sign);
    list.show(rows);
  });
}
