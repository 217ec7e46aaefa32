// The view's state lives after the address's "#", so that a link and the back button restore it.

/** @type {(() => void)[]} */
const addressWatchers = [];

/** The state is also kept here, since a browser may refuse to change the address. */
let address = new URLSearchParams();

/** @param {string} name */
function addressValue(name) {
  return address.get(name) ?? "";
}

/** @param {() => void} watcher is called now, and after each change */
function watchAddress(watcher) {
  addressWatchers.push(watcher);
  watcher();
}

/**
 * The same, but only after a change to one of these names.
 * @param {string[]} names
 * @param {() => void} watcher
 */
function watchAddressValues(names, watcher) {
  let seen = "";
  watchAddress(() => {
    const now = JSON.stringify(names.map(addressValue));
    if (now === seen) return;
    seen = now;
    watcher();
  });
}

/**
 * @param {Record<string, string>} changes an empty value removes its name
 * @param {boolean} isStep whether the back button undoes it
 */
function changeAddress(changes, isStep = false) {
  for (const [name, value] of Object.entries(changes)) {
    if (value) address.set(name, value);
    else address.delete(name);
  }
  try {
    history[isStep ? "pushState" : "replaceState"](null, "", `#${address}`);
  } catch (refusal) {
    // A sandboxed frame refuses, and so does Firefox after very many changes in a row.
    if (!(refusal instanceof DOMException)) throw refusal;
  }
  addressWatchers.forEach((watcher) => watcher());
}

function readAddress() {
  const text = location.hash.slice(1);
  address = new URLSearchParams(text.includes("=") ? text : "");
  addressWatchers.forEach((watcher) => watcher());
}

/** @param {HTMLElement} target */
function goTo(target) {
  if (target instanceof HTMLDetailsElement) target.open = true;
  target.scrollIntoView();
  part("h2, summary", target).focus({ preventScroll: true });
}

/**
 * A link within the page adds to the state, where the browser would replace it.
 * @param {MouseEvent} click
 */
function followLink(click) {
  const link = click.target instanceof Element ? click.target.closest('a[href^="#"]') : null;
  if (!link || click.ctrlKey || click.metaKey || click.shiftKey) return;
  click.preventDefault();
  const text = link.getAttribute("href")?.slice(1) ?? "";
  const batch = link.getAttribute("data-only-batch");
  if (text.includes("=")) {
    changeAddress(Object.fromEntries(new URLSearchParams(text)), true);
    return;
  }
  if (address.has("series")) changeAddress(CLOSED_SERIES, true);
  if (batch) changeAddress({ filter: termText("batch", shownValue("batch", batch)) }, true);
  goTo(part(batch ? "#measurements, #series" : `#${text}`));
}

function startAddress() {
  readAddress();
  addEventListener("hashchange", readAddress);
  addEventListener("popstate", readAddress);
  document.addEventListener("click", followLink);
}
