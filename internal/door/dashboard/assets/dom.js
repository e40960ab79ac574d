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

// Changes only the nodes that differ, which keeps the focus, any selection and the place in a list.
function patch(target, fresh) {
  const [olds, news] = [[...target.childNodes], [...fresh.childNodes]];
  news.forEach((node, i) => {
    if (!olds[i]) target.append(node);
    else if (olds[i].cloneNode().isEqualNode(node.cloneNode())) patch(olds[i], node);
    else olds[i].replaceWith(node);
  });
  for (const node of olds.slice(news.length)) node.remove();
}

// fill sets an element's content and shows its card. The focus follows a link that has moved.
export function fill(id, ...children) {
  const [target, focused] = [byId(id), document.activeElement];
  patch(target, el("div", ...children));
  if (!focused.isConnected) [...target.querySelectorAll("a")].find((a) => a.href === focused.href)?.focus();
  if (target.parentElement.matches(".card:has(> h2)")) target.parentElement.hidden = false;
}

export const muted = (...children) => el("p.muted", ...children);

// Each cell carries its heading, which a narrow screen shows in place of the top row.
// A row of one cell goes on from the row above, across all the columns.
export function table(headings, rows) {
  const cell = (content, i, row) => {
    const td = el("td", content);
    td.dataset.heading = headings[i];
    if (row.length === 1) td.colSpan = headings.length;
    return td;
  };
  return el("table", el("thead", el("tr", headings.map((heading) => el("th", heading)))), el("tbody", rows.map((cells) => el("tr", cells.map(cell)))));
}

// pairs lists [what, value] with the values on the right.
export const pairs = (items) => el("ul.pairs", items.map(([what, value]) => el("li", el("span", what), el("span", value))));
