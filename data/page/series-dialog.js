// The dialog round the large chart: choosing a point, zooming, and showing other targets beside it.

/** The changes to the address that close it. */
const CLOSED_SERIES = { series: "", at: "", from: "", to: "", zero: "", others: "" };
const LEAST_DRAG = 12;

/**
 * @param {string} name in the address
 * @param {number} fallback
 */
function addressPosition(name, fallback) {
  const key = keys.get(followed().along);
  const [value] = key && address.has(name) ? valuesNamed(key, addressValue(name)) : [];
  return value === undefined ? fallback : rankOf(followed().along, value);
}

/** @param {number} position */
function clampPosition(position) {
  return Math.max(0, Math.min(Math.round(position), followed().commits.length - 1));
}

/**
 * The series that differ from it only in their target.
 * @param {Series} series
 */
function siblingsOf(series) {
  const rest = (/** @type {Series} */ one) =>
    JSON.stringify(one.keys.filter(([name]) => name !== vocabulary.compared));
  return followed().series.filter((other) => other !== series && rest(other) === rest(series));
}

/**
 * @param {Series} series
 * @returns {SeriesView}
 */
function viewOf(series) {
  const [from, to] = extentOf([
    addressPosition("from", 0),
    addressPosition("to", followed().commits.length - 1),
  ]);
  const others = address.has("others") ? siblingsOf(series) : [];
  return {
    series,
    steps: stepsOf(series),
    failures: failuresOf(series),
    others,
    from,
    to,
    fromZero: address.has("zero"),
  };
}

/**
 * An end of the history is left out, so that the link also shows the commits to come.
 * @param {number} first
 * @param {number} last
 */
function rangeChanges(first, last) {
  const values = followedValues();
  const [from, to] = [clampPosition(first), clampPosition(last)];
  return { from: from > 0 ? values[from] : "", to: to < values.length - 1 ? values[to] : "" };
}

/**
 * @param {string} name in the address
 * @param {string} label
 */
function addressSwitch(name, label) {
  const box = html("input", { type: "checkbox" });
  box.addEventListener("change", () => changeAddress({ [name]: box.checked ? "1" : "" }));
  watchAddressValues([name], () => {
    box.checked = address.has(name);
  });
  return html("label", {}, box, ` ${label}`);
}

class SeriesDialog {
  /** @type {SeriesView | undefined} */
  view;
  /** @type {Frame | undefined} */
  frame;
  /** @type {Element | null} */
  opener = null;
  chosen = 0;
  title = html("h2", { id: "series-title" });
  remark = html("p", { class: "faint" });
  plot = html("div", {
    id: "plot",
    tabindex: 0,
    role: "application",
    "aria-label": "The chart. Arrow keys choose a point.",
  });
  cursor = svg("g");
  point = html("div", { id: "point", "aria-live": "polite" });
  legend = html("div");
  others = addressSwitch("others", "with the other targets");
  download = html("span");
  /** @type {HTMLDialogElement} */
  dialog = html(
    "dialog",
    { "aria-labelledby": "series-title" },
    html(
      "div",
      { class: "dialog-head" },
      this.title,
      button("Close", () => this.dialog.close()),
    ),
    this.remark,
    this.plot,
    this.legend,
    this.point,
    html(
      "p",
      { class: "controls" },
      button("Previous mark", () => this.chooseMark(-1)),
      button("Next mark", () => this.chooseMark(1)),
      button("Zoom in", () => this.zoom(0.25)),
      button("Show all", () => this.zoom(Infinity)),
      addressSwitch("zero", "axis from zero"),
      this.others,
      this.download,
    ),
    drawSeriesKey(),
    html(
      "p",
      { class: "faint" },
      "Click a point to keep it, and drag to zoom. The arrow keys go from point to point, ",
      "Page Up and Page Down from mark to mark, and + and − zoom.",
    ),
  );

  start() {
    document.body.append(this.dialog);
    this.dialog.addEventListener("close", () => this.leave());
    this.plot.addEventListener("keydown", (press) => this.takeKey(press));
    this.followPointer();
    watchWidth(this.plot, () => this.draw());
    watchAddressValues(["series", "from", "to", "zero", "others"], () => this.open());
    watchAddressValues(["at"], () => this.showChosen());
  }

  open() {
    const series = followed().series.find((one) => one.id === addressValue("series"));
    this.view = series && viewOf(series);
    if (!series) {
      this.dialog.close();
      return;
    }
    this.title.textContent = `${series.title}: ${series.metric}`;
    this.remark.textContent = [
      series.better && `${series.better === "lower" ? "Lower" : "Higher"} is better.`,
      series.remark,
    ]
      .filter(Boolean)
      .join(" ");
    this.others.hidden = !siblingsOf(series).length;
    this.download.replaceChildren(
      downloadLink(
        this.title.textContent,
        () => seriesLines([series, ...(this.view?.others ?? [])]),
        "Download as CSV",
      ),
    );
    if (!this.dialog.open) {
      this.opener = document.activeElement;
      this.dialog.showModal();
      this.plot.focus();
    }
    this.draw();
  }

  leave() {
    if (this.dialog.open || !this.view) return;
    changeAddress(CLOSED_SERIES, true);
    if (this.opener instanceof HTMLElement) this.opener.focus({ preventScroll: true });
  }

  draw() {
    if (!this.view || !this.plot.clientWidth) return;
    const { series, others } = this.view;
    this.frame = drawSeriesChart(
      this.view,
      this.plot.clientWidth,
      Math.max(220, Math.min(0.45 * innerHeight, 0.7 * this.plot.clientWidth)),
    );
    this.frame.picture.append(this.cursor);
    this.plot.replaceChildren(this.frame.picture);
    const named = [series, ...others].map((one) => ({ name: one.title, place: seriesPlace(one) }));
    setChildren(this.legend, [others.length > 0 && drawLegend(named)]);
    this.showChosen();
  }

  showChosen() {
    if (!this.view) return;
    const { series, steps } = this.view;
    this.chosen = addressPosition(
      "at",
      leadingChange(series)?.first ?? steps[steps.length - 1].position,
    );
    this.showPoint(this.chosen);
  }

  /** @param {number} position */
  showPoint(position) {
    if (!this.view || !this.frame) return;
    const { x, y, area } = this.frame;
    const step = this.view.steps.find((one) => one.position === position);
    const isInSight = position >= this.view.from && position <= this.view.to;
    setChildren(
      this.cursor,
      isInSight
        ? [
            svg("path", { class: "cursor", d: `M${x(position)} ${area.top}V${area.bottom}` }),
            step && svg("circle", { class: "cursor", cx: x(position), cy: y(step.value), r: 6 }),
          ]
        : [],
    );
    setChildren(this.point, describePoint(this.view, position));
  }

  /** @param {number} wanted a position, which it brings into sight */
  choose(wanted) {
    if (!this.view) return;
    const { from, to } = this.view;
    const position = clampPosition(wanted);
    const shift = Math.min(position - from, 0) + Math.max(position - to, 0);
    changeAddress({ at: followedValues()[position], ...rangeChanges(from + shift, to + shift) });
  }

  /** @param {number} direction 1 or -1 */
  chooseMark(direction) {
    const beyond = (this.view ? markedPositions(this.view) : []).filter(
      (position) => (position - this.chosen) * direction > 0,
    );
    if (beyond.length) this.choose(beyond[direction > 0 ? 0 : beyond.length - 1]);
  }

  /** @param {number} factor by which the range grows, round the chosen point */
  zoom(factor) {
    const half = Math.max(2, (((this.view?.to ?? 0) - (this.view?.from ?? 0) + 1) * factor) / 2);
    changeAddress(rangeChanges(this.chosen - half, this.chosen + half));
  }

  /** @param {KeyboardEvent} press */
  takeKey(press) {
    const actions = new Map([
      ["ArrowLeft", () => this.choose(this.chosen - 1)],
      ["ArrowRight", () => this.choose(this.chosen + 1)],
      ["Home", () => this.choose(0)],
      ["End", () => this.choose(Infinity)],
      ["PageUp", () => this.chooseMark(-1)],
      ["PageDown", () => this.chooseMark(1)],
      ["+", () => this.zoom(0.25)],
      ["-", () => this.zoom(4)],
    ]);
    if (!actions.has(press.key) || press.altKey || press.ctrlKey || press.metaKey) return;
    press.preventDefault();
    actions.get(press.key)?.();
  }

  /** @param {PointerEvent} event */
  positionUnder(event) {
    if (!this.view || !this.frame) return 0;
    const { from, to } = this.view;
    const { left, right } = this.frame.area;
    const share = (event.clientX - this.plot.getBoundingClientRect().left - left) / (right - left);
    return Math.max(from, Math.min(from + Math.floor(share * (to - from + 1)), to));
  }

  /**
   * @param {PointerEvent} start
   * @param {PointerEvent} end
   */
  showDrag(start, end) {
    if (!this.frame) return;
    const { x, area } = this.frame;
    const [left, right] = extentOf([start, end].map((event) => x(this.positionUnder(event))));
    this.cursor.append(
      svg("rect", {
        class: "drag",
        x: left,
        width: right - left,
        y: area.top,
        height: area.bottom - area.top,
      }),
    );
  }

  followPointer() {
    /** @type {PointerEvent | null} */
    let start = null;
    this.plot.addEventListener("pointerdown", (event) => {
      start = event.button === 0 ? event : null;
    });
    this.plot.addEventListener("pointermove", (event) => {
      this.showPoint(this.positionUnder(event));
      if (start) this.showDrag(start, event);
    });
    this.plot.addEventListener("pointerup", (event) => {
      if (!start) return;
      const [first, last] = extentOf([start, event].map((end) => this.positionUnder(end)));
      if (Math.abs(event.clientX - start.clientX) >= LEAST_DRAG && last > first)
        changeAddress(rangeChanges(first, last));
      else this.choose(this.positionUnder(event));
      start = null;
    });
    this.plot.addEventListener("pointerleave", () => {
      start = null;
      this.showPoint(this.chosen);
    });
  }
}
