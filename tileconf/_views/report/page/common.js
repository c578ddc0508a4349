// The data, and what every section is built from. Text only ever enters the page as text nodes.

const data = JSON.parse(document.getElementById("data").textContent);

function make(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name.slice("on".length), value);
    else if (value != null && value !== false) node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child != null && child !== false) node.append(child);
  }
  return node;
}

const number = new Intl.NumberFormat("en-US").format;
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);

// Messages set field names in backticks.
const prose = (text) => text.split(/`([^`]+)`/).map((part, place) => (place % 2 ? make("code", {}, part) : part));

// Each tone has a sign, so that none is told by colour alone.
const SIGNS = { good: "✓", warn: "▲", bad: "✕", none: "–" };

function badge(tone, text) {
  return make("span", { class: `badge ${tone}` }, make("span", { "aria-hidden": "true" }, `${SIGNS[tone]} `), text);
}

function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return [...groups.values()];
}

function fill(section, children, otherwise) {
  const shown = children.length ? children : [make("p", { class: "quiet" }, otherwise)];
  document.querySelector(`#${section} > div`).replaceChildren(...shown);
}

// The first few of many items, and a button for more.
function inPortions(items, portion, draw) {
  const drawn = items.slice(0, portion).map(draw);
  if (items.length <= portion) return drawn;
  const more = make("button", { type: "button", class: "more" }, `Show more (${number(items.length - portion)} left)`);
  more.addEventListener("click", () => {
    const next = inPortions(items.slice(portion), Math.min(4 * portion, 1000), draw);
    more.replaceWith(...next);
    next[0].tabIndex = -1;
    next[0].focus();
  });
  return [...drawn, more];
}

// A table that is one tab stop. Arrow keys move between its cells, each of which explains itself in `readout`.
function grid(label, head, lines, readout, choose) {
  const table = make("table", { role: "grid", "aria-label": label }, make("thead", {}, head), make("tbody", {}, lines));
  const cellOf = (event) => event.target.closest("td");
  const explain = (event) => cellOf(event) && readout.replaceChildren(cellOf(event).getAttribute("aria-label"));
  let stop = table.querySelector("td");
  stop.tabIndex = 0;
  const visit = (cell) => {
    stop.removeAttribute("tabindex");
    stop = cell;
    cell.tabIndex = 0;
    cell.focus();
  };
  table.addEventListener("mouseover", explain);
  table.addEventListener("focusin", explain);
  table.addEventListener("click", (event) => {
    if (!cellOf(event)) return;
    visit(cellOf(event));
    choose(stop);
  });
  table.addEventListener("keydown", (event) => {
    const line = stop.parentElement;
    const moves = {
      ArrowLeft: stop.previousElementSibling,
      ArrowRight: stop.nextElementSibling,
      ArrowUp: line.previousElementSibling?.cells[stop.cellIndex],
      ArrowDown: line.nextElementSibling?.cells[stop.cellIndex],
      Home: line.cells[1],
      End: line.lastElementChild,
    };
    if (event.key === "Enter" || event.key === " ") choose(stop);
    else if (!Object.hasOwn(moves, event.key)) return;
    else if (moves[event.key]?.tagName === "TD") visit(moves[event.key]);
    event.preventDefault();
  });
  return make("div", { class: "scroll" }, table);
}

function goTo(section) {
  const heading = document.querySelector(`#${section} h2`);
  heading.focus({ preventScroll: true });
  heading.scrollIntoView();
}
