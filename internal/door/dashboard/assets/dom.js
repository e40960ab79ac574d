// Builds the page from nodes and never from markup, so outside text stays text.

export const byId = (id) => document.getElementById(id);

// el("p.muted", "text", child) makes an element with classes and children. Children that are false or null are left out.
export function el(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

export function link(query, text, current) {
  const anchor = el("a", text);
  anchor.href = "?" + new URLSearchParams(Object.entries(query).filter(([, value]) => value));
  if (current) anchor.setAttribute("aria-current", "page");
  return anchor;
}

// fill sets an element's content and shows its card. Equal content is left alone, which keeps the focus and any selection.
export function fill(id, ...children) {
  const target = byId(id);
  const fresh = el("div", ...children);
  if (fresh.innerHTML !== target.innerHTML) target.replaceChildren(...fresh.childNodes);
  if (target.parentElement.matches(".card:has(> h2)")) target.parentElement.hidden = false;
}

export const muted = (...children) => el("p.muted", ...children);

// table leaves the columns named in `extra` off a narrow screen.
export function table(headings, rows, extra = []) {
  const row = (tag, cells) => el("tr", cells.map((cell, i) => el(extra.includes(headings[i]) ? `${tag}.extra` : tag, cell)));
  return el("table", el("thead", row("th", headings)), el("tbody", rows.map((cells) => row("td", cells))));
}

// pairs lists [what, value] with the values on the right.
export const pairs = (items) => el("ul.pairs", items.map(([what, value]) => el("li", el("span", what), el("span", value))));
