// Makes elements. Text always goes in as text, so nothing that a user wrote can become markup.

/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */
/** @typedef {Node | string | null | undefined | false} Child */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes those that are false or undefined are left out
 * @param {Child[]} children likewise
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value !== undefined)
      element.setAttribute(name, value === true ? "" : `${value}`);
  }
  for (const child of children) {
    if (child) element.append(child);
  }
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {string} label
 * @param {() => void} action
 * @param {Attributes} attributes
 */
function button(label, action, attributes = {}) {
  const element = html("button", { type: "button", ...attributes }, label);
  element.addEventListener("click", action);
  return element;
}

/**
 * replaceChildren for any number of them, which could overflow the stack as arguments.
 * @param {Element} parent
 * @param {Child[]} children
 */
function setChildren(parent, children) {
  parent.replaceChildren();
  fill(parent, {}, children);
}

/**
 * An element that the page is sure to have.
 * @param {string} selector
 * @param {ParentNode} parent
 */
function part(selector, parent = document) {
  return /** @type {HTMLElement} */ (parent.querySelector(selector));
}

/** @param {number} count */
function countText(count) {
  return count.toLocaleString("en-US");
}

/**
 * The items in lists of equal name, in the order first seen.
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => unknown} nameOf gives anything that JSON can hold
 */
function groupBy(items, nameOf) {
  /** @type {Map<string, Item[]>} */
  const groups = new Map();
  for (const item of items) {
    const name = JSON.stringify(nameOf(item));
    const group = groups.get(name);
    if (group) group.push(item);
    else groups.set(name, [item]);
  }
  return [...groups.values()];
}

/**
 * @param {HTMLElement} element
 * @param {() => void} watcher is called after each change of its width
 */
function watchWidth(element, watcher) {
  let width = element.clientWidth;
  new ResizeObserver(() => {
    if (element.clientWidth === width) return;
    width = element.clientWidth;
    requestAnimationFrame(watcher);
  }).observe(element);
}
