// Reads a filter such as `threads=2 size=4K,1M`, and applies it to anything that has keys.

/**
 * One word of a filter. An item passes if one of these keys has one of its values.
 * @typedef {{values: Map<string, Set<string>>, isNegated: boolean}} Term
 */
/** @typedef {{name?: string, sign?: string, typed: string}} Word */

const WORD = /(?:"(?:[^"]|"")*"?|[^\s"])+/g;
const KEY_AND_SIGN = /^((?:"(?:[^"]|"")*"|[^"=!<>~])+)(!=|!~|<=|>=|[=<>~])(.*)$/s;
const ALTERNATIVE = /(?:"(?:[^"]|"")*"?|[^,"])+/g;
const HASH = /^[0-9a-f]{16,}$/;

/** @param {string} text in which quotes keep spaces, commas and signs, and "" is a quote */
function unquoted(text) {
  return text.replace(/"((?:[^"]|"")*)"?/g, (_, inside) => inside.replaceAll('""', '"'));
}

/** @param {string} text */
function quoted(text) {
  return /^[^\s",=!<>~]+$/.test(text) ? text : `"${text.replaceAll('"', '""')}"`;
}

/**
 * @param {string} name
 * @param {string} value
 */
function termText(name, value) {
  return `${quoted(name)}=${quoted(value)}`;
}

/** @param {string} text */
function filterWords(text) {
  return text.match(WORD) ?? [];
}

/**
 * @param {string} text
 * @returns {Word}
 */
function readWord(text) {
  const match = KEY_AND_SIGN.exec(text);
  if (!match) return { typed: text };
  const typedName = unquoted(match[1]);
  const titled = [...keys].find(([, key]) => key.title === typedName);
  return {
    name: keys.has(typedName) || !titled ? typedName : titled[0],
    sign: match[2],
    typed: match[3],
  };
}

/**
 * @param {Key} key
 * @param {(text: string) => boolean} accepts is asked about each value, and about its print name
 */
function valuesWhere(key, accepts) {
  return [...key.shown]
    .filter(([value, shown]) => accepts(value) || accepts(shown))
    .map(([value]) => value);
}

/**
 * @param {Key} key
 * @param {string} typed a value, its print name, its amount, or the start of a hash
 */
function valuesNamed(key, typed) {
  if (key.shown.has(typed)) return [typed];
  const startsHash = (/** @type {string} */ text) => HASH.test(text) && text.startsWith(typed);
  return valuesWhere(
    key,
    (text) => text === typed || compareMeanings(key.kind, text, typed) === 0 || startsHash(text),
  );
}

/**
 * @param {Key} key
 * @param {string} sign
 * @param {string} bound an amount, a version or a date, or one of the key's values
 */
function valuesBeyond(key, sign, bound) {
  const [named] = key.isOrdered ? valuesNamed(key, bound) : [];
  return [...key.ranks.keys()].filter((value) => {
    const byOrder = Number(key.ranks.get(value)) - Number(key.ranks.get(named));
    const distance =
      key.kind || named === undefined ? compareMeanings(key.kind, value, bound) : byOrder;
    return (sign[0] === "<" ? distance < 0 : distance > 0) || (sign[1] === "=" && distance === 0);
  });
}

/**
 * @param {Key} key
 * @param {string} sign
 * @param {string} typed
 */
function valuesMeant(key, sign, typed) {
  if ("<>".includes(sign[0])) return valuesBeyond(key, sign, typed);
  if (!sign.endsWith("~")) return valuesNamed(key, typed);
  const pattern = typed
    .replace(/[\\^$.+()[\]{}|]/g, "\\$&")
    .replace(/\*+/g, ".*")
    .replaceAll("?", ".");
  const glob = new RegExp(`^${pattern}$`, "s");
  return valuesWhere(key, (text) => glob.test(text));
}

/**
 * A word without a key is a whole value of any key. Failing that it is a part of one, unless it is
 * a number: 2 finds threads=2, and never size=1024.
 * @param {string} typed
 */
function findBareWord(typed) {
  /** @param {(text: string) => boolean} accepts */
  const search = (accepts) =>
    new Map(
      [...keys]
        .map(([name, key]) => /** @type {const} */ ([name, new Set(valuesWhere(key, accepts))]))
        .filter(([, values]) => values.size),
    );
  const whole = search((text) => text === typed);
  if (whole.size) return whole;
  const isNumber = !Number.isNaN(Number(typed));
  return search((text) => {
    if (/^[0-9a-f]{8,}$/.test(text)) return typed.length >= 4 && text.startsWith(typed);
    return !isNumber && text.toLowerCase().includes(typed.toLowerCase());
  });
}

/**
 * @param {string} text
 * @returns {{terms: Term[], faults: string[]}} a word that is still being typed is no term
 */
function readFilter(text) {
  const terms = [];
  const faults = [];
  const words = filterWords(text).map(readWord);
  for (const { name, sign = "", typed } of words.filter((word) => word.typed)) {
    const key = keys.get(name ?? "");
    const alternatives = (typed.match(ALTERNATIVE) ?? []).map(unquoted);
    const meant = key ? alternatives.flatMap((one) => valuesMeant(key, sign, one)) : [];
    const values = name
      ? new Map(key ? [[name, new Set(meant)]] : [])
      : findBareWord(unquoted(typed));
    if (name && !key)
      faults.push(`There is no key “${name}”. The keys are ${[...keys.keys()].join(", ")}.`);
    else if (name && !meant.length) faults.push(`No value of ${name} fits ${sign}${typed}.`);
    else if (!values.size) faults.push(`No key has the value “${unquoted(typed)}”.`);
    terms.push({ values, isNegated: sign.startsWith("!") });
  }
  return { terms, faults };
}

/**
 * The items that pass the address's filter. A term about other keys than theirs leaves them alone,
 * so that `metric=latency` hides no batch.
 * @template Item
 * @param {Item[]} items
 * @param {string[]} names the keys that such items can have
 * @param {(item: Item, name: string) => Exact[]} valuesOf
 */
function filtered(items, names, valuesOf) {
  let passing = items;
  for (const { values, isNegated } of readFilter(addressValue("filter")).terms) {
    const own = [...values].filter(([name]) => names.includes(name));
    if (values.size && !own.length) continue;
    passing = passing.filter(
      (item) =>
        isNegated !==
        own.some(([name, wanted]) =>
          valuesOf(item, name).some((value) => value !== null && wanted.has(`${value}`)),
        ),
    );
  }
  return passing;
}

/**
 * The same for items that list their keys.
 * @template {{keys: KeyPairs}} Item
 * @param {Item[]} items
 * @param {string[]} [names]
 */
function filteredByPairs(
  items,
  names = [...new Set(items.flatMap((item) => item.keys.map(([name]) => name)))],
) {
  return filtered(items, names, (item, wanted) =>
    item.keys.filter(([name]) => name === wanted).map(([, value]) => value),
  );
}
