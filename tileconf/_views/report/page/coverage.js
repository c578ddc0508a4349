// For each table, its targets by its dispatch keys.

const KERNELS_BY_KEY = grouped(kernels, ({ table, key }) => `${key}/${table}`);
const MOST_TOLD = 3; // rows at fault, in the readout of one cell

// `TARGETS/KEY/TABLE`. Only the last can hold a slash.
CHOICES.set("cell", (value) => {
  const [names, key, ...table] = value.split("/");
  const targets = names.split(",");
  return {
    title: `${table.join("/")}, ${key} on ${listing(shortened(targets))}`,
    kernels: (KERNELS_BY_KEY.get([key, ...table].join("/")) ?? []).filter(({ target }) => targets.includes(target)),
  };
});

function describeKey(table, cell) {
  if (!cell) return { tone: "none", text: "none", says: "no row" };
  if (cell.doubtful) return { tone: "bad", text: "?", says: "no row, unless it is one that could not be read" };
  if (cell.goesTo) {
    const { label, shape } = table.columns.find((column) => column.key === cell.goesTo);
    return { tone: "none", text: `→ ${shape}`, says: `no row of its own; its problems go to ${label}` };
  }
  const isPool = table.usage !== "dispatch";
  const errors = Object.entries(cell.errors).map(([verdict, count]) => `${number(count)} ${verdict}`);
  const facts = [counted(cell.legal, isPool ? "legal candidate" : "legal row"), ...errors].join(", ");
  const says = cell.hole ? `${facts}; ${cell.hole}` : facts;
  const wrong = sum(Object.values(cell.errors));
  if (wrong) return { tone: "bad", text: `${number(wrong)} of ${number(cell.legal + wrong)}`, says };
  if (cell.hole) return { tone: "warn", text: "hole", says };
  return { tone: "good", text: number(cell.legal), says: isPool ? says : `${says}; every problem has a row` };
}

function coverageCell(table, targets, column, cell) {
  const { tone, text, says } = describeKey(table, cell);
  const label = `${listing(shortened(targets))}, ${column.dtype} ${column.label}: ${says}`;
  const node = make("td", { class: tone, "aria-label": label }, tone === "none" ? text : `${SIGNS[tone]} ${text}`);
  node.choice = cell && !cell.doubtful && `cell:${targets}/${cell.goesTo ?? column.key}/${table.name}`;
  // A cell that passes its problems on is chosen apart from the one that takes them.
  if (cell?.goesTo) node.choice = `via:${column.key}:${node.choice}`;
  node.unread = cell?.unread;
  return node;
}

CHOICES.set("via", (value) => choiceOf(value.slice(value.indexOf(":") + 1)));

const unreadNote = (places) => [
  `${counted(places.length, "row")} could not be read: ${listing(places, 4)}. `,
  button("See the faults", () => goTo("faults"), { class: "link" }),
];

// Why rows of the chosen cell are at fault, and what to write instead.
function cellAccount(cell) {
  const own = choiceOf(cell.choice).kernels;
  const flawed = own.filter(({ findings }) => findings.length).sort(gravestFirst);
  const rows = groupsOf(flawed, ({ file, row }) => rowKey(file, row));
  const told = ([kernel]) =>
    make("div", { class: "account" }, verdictBadge(kernel), ` ${kernel.file}:${kernel.line}`, findingLines(kernel));
  return [
    rows.slice(0, MOST_TOLD).map(told),
    rows.length > MOST_TOLD && make("p", {}, `And ${counted(rows.length - MOST_TOLD, "more row")}.`),
    cell.unread && make("p", {}, unreadNote(cell.unread)),
    listButton(cell.choice, own.length),
  ];
}

function coverageCard(table) {
  const places = [...table.columns.keys()].filter((place) => {
    const { dtype, shape } = table.columns[place];
    return passesAll({ dtype, shape });
  });
  const targets = Object.keys(table.targets).filter((target) => passes("target", target));
  const hasGrid = places.length && targets.length;
  if (!passes("table", table.name) || !(hasGrid || table.unread.length)) return null;
  const card = make(
    "article",
    { class: "card" },
    make("h3", {}, table.name, quiet(` ${table.op}, ${table.usage}`)),
    table.unread.length > 0 && make("p", { class: "note bad" }, unreadNote(table.unread)),
  );
  if (hasGrid) card.append(...coverageGrid(table, targets, places, card));
  return card;
}

function coverageGrid(table, targets, places, card) {
  const columns = places.map((place) => table.columns[place]);
  const dtypes = groupsOf(columns, (column) => column.dtype);
  const head = [
    make("tr", {}, make("th"), dtypes.map((own) => make("th", { colspan: own.length, class: "group" }, own[0].dtype))),
    make("tr", {}, make("th"), columns.map((column) => make("th", { scope: "col" }, column.label))),
  ];
  // Targets with the same cells share a line.
  const lines = groupsOf(targets, (target) => JSON.stringify(places.map((place) => table.targets[target][place]))).map(
    (alike) =>
      make(
        "tr",
        {},
        make("th", { scope: "row" }, shortened(alike).join(" ")),
        places.map((place) => coverageCell(table, alike, table.columns[place], table.targets[alike[0]][place])),
      ),
  );
  for (const [first] of dtypes.slice(1)) {
    for (const line of [head[1], ...lines]) line.cells[1 + columns.indexOf(first)].classList.add("apart");
  }
  const readout = make("div", { class: "readout", "aria-live": "polite" });
  const explain = (cell, isChosen) => {
    const summary = make("p", {}, cell ? prose(cell.ariaLabel) : quiet("Choose a cell to see its rows."));
    readout.replaceChildren(make("div", {}, summary, cell && isChosen && cellAccount(cell)));
  };
  return [grid(`Coverage of ${table.name}`, head, lines, card, explain), readout];
}

function drawCoverage() {
  const cards = data.tables.map(coverageCard).filter(Boolean);
  const legend = make(
    "p",
    { class: "legend" },
    badge("good", "legal rows"),
    badge("warn", "hole"),
    badge("bad", "rows with errors"),
  );
  const files = listing(data.unreadFiles);
  const unread =
    files &&
    make("p", { class: "note bad" }, `Rows are missing from these grids, as tileconf could not read all of ${files}.`);
  fill("coverage", [cards.length > 0 && legend, unread, ...cards].filter(Boolean), "No table has such a key.");
}
