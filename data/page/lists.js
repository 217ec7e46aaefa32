// Shows the first part of a long list, more on request, and all of it in print.

const GROWTH = 5;

let isPrinting = false;

/** @type {(() => void)[]} */
const printWatchers = [];

/**
 * @template Item
 * @typedef {object} ListPlan
 * @property {HTMLElement} parent
 * @property {number} first how many to show at first
 * @property {string} nouns what they are
 * @property {(item: Item) => Element} render
 * @property {() => void} [after] is called when they have been shown
 */

/**
 * @template Item
 * @param {ListPlan<Item>} plan
 * @returns {{footer: HTMLElement, show: (items: Item[]) => void, redraw: () => void}}
 */
function partialList({ parent, first, nouns, render, after }) {
  /** @type {Item[]} */
  let items = [];
  let limit = first;
  const count = html("span", { class: "faint" });
  const more = button("Show more", () => {
    const place = limit;
    limit *= GROWTH;
    redraw();
    // The keyboard goes on from the first new item, since the button may be gone.
    const added = /** @type {HTMLElement} */ (parent.children[place]);
    if (added.tabIndex < 0) added.tabIndex = -1;
    added.focus({ preventScroll: true });
  });
  const footer = html("p", { class: "footer" }, count, " ", more);

  function redraw() {
    const shown = isPrinting ? items : items.slice(0, limit);
    setChildren(parent, shown.map(render));
    more.hidden = shown.length === items.length;
    footer.hidden = more.hidden && items.length > 0;
    count.textContent = items.length
      ? `${countText(shown.length)} of ${countText(items.length)} ${nouns} are shown.`
      : `No ${nouns} pass the filter.`;
    after?.();
  }

  printWatchers.push(() => items.length > limit && redraw());
  return {
    footer,
    redraw,
    show(passing) {
      items = passing;
      redraw();
    },
  };
}

/**
 * Manages a list that the page holds as HTML. An item without keys of its own has a list inside,
 * and stays while any of that does.
 * @param {HTMLElement} parent
 */
function manageWrittenList(parent) {
  const items = Array.from(parent.children, (element) => ({
    element,
    keys: /** @type {KeyPairs} */ (JSON.parse(element.getAttribute("data-keys") ?? "[]")),
  }));
  const names = new Set(items.flatMap((item) => item.keys.map(([name]) => name)));
  // As in the tables, a point without a size fails `size=4K`, also if none in its list has one.
  if (names.size && !parent.closest("#batches"))
    for (const name of keys.keys()) if (name !== "metric" && name !== "verdict") names.add(name);
  const list = partialList({
    parent,
    first: Number(parent.dataset.first),
    nouns: `${parent.dataset.nouns}`,
    render: (/** @type {typeof items[0]} */ { element }) => withSparkline(element),
  });
  parent.after(list.footer);
  return () =>
    list.show(
      filteredByPairs(items, [...names]).filter(
        (item) => !item.element.querySelector("ul:empty"),
      ),
    );
}

function startWrittenLists() {
  const parents = /** @type {NodeListOf<HTMLElement>} */ (
    document.querySelectorAll("[data-first]")
  );
  // Inner lists go first, as the outer ones look at what is left of them.
  const updates = Array.from(parents, manageWrittenList).reverse();
  watchAddressValues(["filter"], () => updates.forEach((update) => update()));
}

function startPrinting() {
  /** @type {HTMLDetailsElement[]} */
  let opened = [];
  /** @param {boolean} starts */
  function setPrinting(starts) {
    if (starts === isPrinting) return;
    isPrinting = starts;
    printWatchers.forEach((watcher) => watcher());
    if (starts)
      opened = [...document.querySelectorAll("details")].filter((details) => !details.open);
    for (const details of opened) details.open = starts;
  }
  addEventListener("beforeprint", () => setPrinting(true));
  addEventListener("afterprint", () => setPrinting(false));
  matchMedia("print").addEventListener("change", (query) => setPrinting(query.matches));
}
