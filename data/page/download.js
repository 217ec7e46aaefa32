// CSV downloads, written by the rules of store/lib/notation/csv.c.

/** @param {string} text */
function looksLikeFormula(text) {
  const bare = text.replace(/^'*/, "");
  const isNumber = /^ *[-+](\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(bare);
  return /^(?:[\t\r]| *[-+=@])/.test(bare) && !isNumber;
}

/** @param {Exact | undefined} cell */
function csvField(cell) {
  if (typeof cell !== "string") return Number.isFinite(cell) ? `${cell}` : "";
  const text = looksLikeFormula(cell) ? `'${cell}` : cell;
  return /^$|^ | $|[,;"\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** @param {(Exact | undefined)[][]} lines with the heading first */
function csvText(lines) {
  return lines.map((line) => `${line.map(csvField).join(",")}\n`).join("");
}

/**
 * @param {string} name of the file, without its ending
 * @param {() => (Exact | undefined)[][] | string} makeLines runs on a click; a string is CSV
 * @param {string} label
 */
function downloadLink(name, makeLines, label = "CSV") {
  const file = `${
    name
      .replace(/[^\p{L}\p{N}]+/gu, "-")
      .slice(0, 100)
      .replace(/^-|-$/g, "") || "data"
  }.csv`;
  const link = html(
    "a",
    { class: "download", href: "data:,", download: file, "aria-label": `Download ${name} as CSV` },
    label,
  );
  function prepare() {
    URL.revokeObjectURL(link.href);
    const lines = makeLines();
    link.href = URL.createObjectURL(
      new Blob([typeof lines === "string" ? lines : csvText(lines)], { type: "text/csv" }),
    );
  }
  for (const event of ["click", "auxclick", "contextmenu"]) link.addEventListener(event, prepare);
  return link;
}
