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

// "a", "a and b", "a, b and c", or the first few and how many more.
function listing(items, most = 8) {
  const named = items.length > most ? [...items.slice(0, most - 1), `${number(items.length - most + 1)} more`] : items;
  return [named.slice(0, -1).join(", "), named.at(-1)].filter(Boolean).join(" and ");
}

// A whole family of three or more targets is shown by its name, as it is written in a table.
function shortened(targets) {
  const whole = Object.entries(data.families).filter(
    ([, members]) => members.length > 2 && members.every((member) => targets.includes(member)),
  );
  return distinct(targets.map((target) => whole.find(([, members]) => members.includes(target))?.[0] ?? target));
}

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
  return groups;
}

const groupsOf = (items, keyOf) => [...grouped(items, keyOf).values()];
const distinct = (values) => [...new Set(values)].filter((value) => value != null);

const button = (text, onclick, attributes) => make("button", { type: "button", onclick, ...attributes }, text);
const quiet = (...children) => make("span", { class: "quiet" }, children);

function fill(section, children, otherwise) {
  const shown = children.length ? children : [make("p", { class: "quiet" }, otherwise)];
  document.querySelector(`#${section} > div`).replaceChildren(...shown);
}

// The first few of many items, and a button for more.
function inPortions(items, portion, draw) {
  const drawn = items.slice(0, portion).map(draw);
  if (items.length <= portion) return drawn;
  const more = button(`Show more (${number(items.length - portion)} left)`, null, { class: "more" });
  more.addEventListener("click", () => {
    const next = inPortions(items.slice(portion), Math.min(4 * portion, 1000), draw);
    more.replaceWith(...next);
    next[0].tabIndex = -1;
    next[0].focus();
  });
  return [...drawn, more];
}

const kernels = data.kernels.map((values) => {
  const kernel = {};
  data.columns.forEach((name, place) => (kernel[name] = values[place]));
  return kernel;
});

const rowKey = (file, row) => `${row} ${file}`;
const KERNELS_BY_ROW = grouped(kernels, ({ file, row }) => rowKey(file, row));
const OPS = new Map(data.tables.map((table) => [table.name, table.op]));
