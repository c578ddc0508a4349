// For each table, its targets by its keys.

function describeKey(table, cell) {
  if (!cell) return { tone: "none", text: "none", says: "no row" };
  if ("goesTo" in cell) {
    const { label, shape } = table.columns[cell.goesTo];
    return { tone: "none", text: `→ ${shape}`, says: `no row of its own; its problems go to ${label}` };
  }
  const isPool = table.usage !== "dispatch";
  const facts = [counted(cell.legal, isPool ? "legal candidate" : "legal row")];
  if (cell.refused) facts.push(`${number(cell.refused)} refused`);
  const says = facts.join(", ");
  if (cell.hole) return { tone: cell.refused ? "bad" : "warn", text: "hole", says: `${says}; ${cell.hole}` };
  const all = cell.legal + cell.refused;
  if (cell.refused) return { tone: "bad", text: `${number(cell.refused)} of ${number(all)}`, says };
  return { tone: "good", text: number(cell.legal), says: isPool ? says : `${says}; every problem has a row` };
}

function coverageCell(table, targets, column, cell) {
  const { tone, text, says } = describeKey(table, cell);
  const label = `${targets.join(", ")}, ${column.dtype} ${column.label}: ${says}`;
  const node = make("td", { class: tone, "aria-label": label }, tone === "none" ? text : `${SIGNS[tone]} ${text}`);
  const { shape } = table.columns[cell?.goesTo] ?? column;
  node.filters = cell && { table: table.name, target: targets.join(", "), dtype: column.dtype, shape };
  return node;
}

// A large family goes by its name, as in a table.
function shortened(targets) {
  const whole = Object.entries(data.families).filter(
    ([, members]) => members.length > 2 && members.every((member) => targets.includes(member)),
  );
  return [...new Set(targets.map((target) => whole.find(([, members]) => members.includes(target))?.[0] ?? target))];
}

function coverageCard(table) {
  const places = [...table.columns.keys()].filter((place) => {
    const { dtype, shape } = table.columns[place];
    return passesAll({ dtype, shape });
  });
  const targets = Object.keys(table.targets).filter((target) => passes("target", target));
  if (!passes("table", table.name) || !places.length || !targets.length) return null;
  const columns = places.map((place) => table.columns[place]);
  const dtypes = grouped(columns, (column) => column.dtype);
  const head = [
    make("tr", {}, make("th"), dtypes.map((own) => make("th", { colspan: own.length, class: "group" }, own[0].dtype))),
    make("tr", {}, make("th"), columns.map((column) => make("th", { scope: "col" }, column.label))),
  ];
  // Targets with the same cells share a line.
  const lines = grouped(targets, (target) => JSON.stringify(places.map((place) => table.targets[target][place]))).map(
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
  const readout = make("p", { class: "readout" }, "Point at a cell for details; choose it to list its kernels.");
  const list = ({ filters }) => {
    if (!filters) return;
    choose(filters);
    goTo("kernels");
  };
  return make(
    "article",
    { class: "card" },
    make("h3", {}, table.name, make("span", { class: "quiet" }, ` ${table.op}, ${table.usage}`)),
    grid(`Coverage of ${table.name}`, head, lines, readout, list),
    readout,
  );
}

function drawCoverage() {
  const cards = data.tables.map(coverageCard).filter(Boolean);
  const legend = make(
    "p",
    { class: "legend" },
    badge("good", "rows"),
    badge("warn", "hole"),
    badge("bad", "refused"),
    make("span", { class: "badge none" }, "none: no row"),
  );
  fill("coverage", cards.length ? [legend, ...cards] : [], "No table has such a key.");
}
