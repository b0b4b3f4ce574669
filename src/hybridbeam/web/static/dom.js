// Small helpers that build the page. Text always goes in as text.
export const $ = (selector) => document.querySelector(selector);
export const all = (selector) => [...document.querySelectorAll(selector)];

export function make(name, properties = {}, ...children) {
  const element = Object.assign(document.createElement(name), properties);
  element.append(...children);
  return element;
}

/** A number that the server computed, to four figures. */
export const short = (value) => (value == null ? "–" : String(+value.toPrecision(4)));

/** The result whose key starts so, whatever unit ends it. */
export const starting = (results, start) => Object.entries(results).find(([key]) => key.startsWith(start))?.[1];

export const choices = (pairs) => pairs.map(([value, words]) => make("option", { value }, words));

export const list = (element, lines = []) => element.replaceChildren(...lines.map((line) => make("li", {}, line)));

/** A link to save this text as a file, hidden if there is none. */
export function offer(link, csv, name) {
  URL.revokeObjectURL(link.href);
  link.hidden = !csv;
  if (csv) Object.assign(link, { href: URL.createObjectURL(new Blob([csv], { type: "text/csv" })), download: name });
}

/** Each cell knows its header, which a narrow screen shows beside it. */
export function table(element, headers = [], rows = []) {
  const cell = (content, column) => {
    const made = make("td", {}, content);
    made.dataset.header = headers[column];
    return made;
  };
  const head = make("thead", {}, make("tr", {}, ...headers.map((header) => make("th", { scope: "col" }, header))));
  const body = make("tbody", {}, ...rows.map((row) => make("tr", {}, ...row.map(cell))));
  element.replaceChildren(...(rows.length ? [head, body] : []));
}
