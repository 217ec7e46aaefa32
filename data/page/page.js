"use strict";
// Only a part of each table is in the document at a time, so that long ones stay quick.
const PART = 100;
const filter = document.querySelector("#filter");
const collator = new Intl.Collator(undefined, { numeric: true });

function compareCells(left, right) {
  const [a, b] = [left.dataset.value, right.dataset.value];
  if (a === undefined && b === undefined) return collator.compare(left.textContent, right.textContent);
  return a === undefined ? 1 : b === undefined ? -1 : a - b;
}

function manage(box) {
  const body = box.querySelector("tbody");
  const title = box.querySelector("h3")?.textContent ?? "";
  const lines = Array.from(body.rows, (row) => ({
    row,
    text: [title, ...Array.from(row.cells, (cell) => cell.textContent)].join(" ").toLowerCase(),
  }));
  const more = box.appendChild(document.createElement("button"));
  more.className = "more";

  function show(limit = PART) {
    const words = filter.value.toLowerCase().split(/\s+/);
    const matching = lines.filter((line) => words.every((word) => line.text.includes(word)));
    body.replaceChildren(...matching.slice(0, limit).map((line) => line.row));
    box.hidden = matching.length === 0;
    more.hidden = matching.length <= limit;
    more.textContent = `Show more (${limit} of ${matching.length})`;
    more.onclick = () => show(limit * 5);
  }

  const headings = box.querySelectorAll("th");
  headings.forEach((heading, column) => heading.addEventListener("click", () => {
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    headings.forEach((other) => other.removeAttribute("aria-sort"));
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    lines.sort((a, b) => sign * compareCells(a.row.cells[column], b.row.cells[column]));
    show();
  }));
  show();
  return show;
}

const tables = Array.from(document.querySelectorAll(".table"), manage);
filter.addEventListener("input", () => tables.forEach((show) => show()));
