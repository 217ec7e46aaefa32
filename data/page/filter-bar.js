// The bar above the sections: their menu, the filter, and a chooser for each key.

/** A key with more values than this is typed, not chosen. */
const MOST_CHOICES = 500;

/**
 * @param {string} name
 * @param {Key} key
 */
function keyChooser(name, key) {
  const options = Array.from(key.shown, ([value, shown]) =>
    html("option", { value: termText(name, HASH.test(value) ? shown : value) }, shown),
  );
  const select = html("select", {}, html("option", { value: "" }, "all"), ...options);
  const several = html("option", { disabled: true, hidden: true }, "as typed");
  const words = () => filterWords(addressValue("filter"));
  select.append(several);
  select.addEventListener("change", () => {
    const others = words().filter((word) => readWord(word).name !== name);
    changeAddress({ filter: [...others, select.value].join(" ").trim() });
  });
  watchAddressValues(["filter"], () => {
    select.value = words()
      .filter((word) => readWord(word).name === name)
      .join(" ");
    several.selected = select.selectedIndex < 0;
  });
  return html("label", {}, `${key.title} `, select);
}

/** @param {[string, Key][]} choosable */
function filterExample(choosable) {
  const terms = choosable
    .slice(0, 2)
    .map(([name, key]) => termText(name, [...key.shown.values()][0]));
  return terms.length ? `Filter, as in ${terms.join(" ")}` : "Filter by key=value";
}

function startFilterBar() {
  const choosable = [...keys].filter(
    ([name, key]) =>
      key.shown.size > 1 &&
      key.shown.size <= MOST_CHOICES &&
      !(commitData && [commitData.along, "batch"].includes(name)),
  );
  const input = html("input", {
    id: "filter",
    type: "search",
    placeholder: filterExample(choosable),
    "aria-label": "Filter by key and value",
    autocomplete: "off",
    autocapitalize: "none",
    spellcheck: "false",
  });
  const faults = html("p", { id: "filter-faults", class: "doubtful", role: "status" });
  const printed = html("p", { class: "printed" });
  const bar = html("div", { id: "bar" }, part("nav"), input, faults);
  const choosers = html(
    "div",
    { id: "choosers" },
    ...choosable.map(([name, key]) => keyChooser(name, key)),
  );
  part("main").before(bar, choosers, printed);

  input.addEventListener("input", () => changeAddress({ filter: input.value }));
  watchAddressValues(["filter"], () => {
    const text = addressValue("filter");
    if (input.value !== text) input.value = text;
    faults.textContent = readFilter(text).faults.join(" ");
    printed.textContent = text && `The sections below are filtered by ${text}.`;
  });
  document.addEventListener("keydown", (press) => {
    if (press.key !== "/" || document.activeElement?.matches("input, select")) return;
    press.preventDefault();
    input.focus();
  });
  // Tables' headings stick below the bar, whose height depends on the screen.
  new ResizeObserver(() => {
    const height = getComputedStyle(bar).position === "sticky" ? bar.offsetHeight : 0;
    document.documentElement.style.setProperty("--bar", `${height}px`);
  }).observe(bar);
}
