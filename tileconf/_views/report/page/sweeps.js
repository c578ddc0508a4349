// For each sweep, tile M by tile N. A tile holds a point for each choice of the other fields.

const COLOURS = 8;
const COLUMNS_BESIDE_COVERAGE = 14; // A map with more gets the page's whole width.
const ALIVE = "var(--alive-ground)";

// A rule has one letter and one colour in every map.
const RULE_MARKS = new Map(
  groupsOf(data.sweeps.flatMap((sweep) => sweep.rules), (rule) => rule.code)
    .sort((one, other) => sum(other.map((rule) => rule.dropped)) - sum(one.map((rule) => rule.dropped)))
    .map(([{ code }], rank) => {
      const sign = String.fromCharCode(65 + (rank % 26)) + (rank < 26 ? "" : Math.floor(rank / 26));
      return [code, { sign, colour: `var(--rule${rank % COLOURS})` }];
    }),
);

// The ways to choose the rule that marks a refused tile. Each maps the rules' counts of dropped points to an index.
const BLAME = {
  "drops most of its points": (dropped) => dropped.indexOf(Math.max(...dropped)),
  "stops its most nearly legal point": (dropped) => dropped.findLastIndex(Boolean),
};

// `SWEEP/MxN`, by the sweep's place in the report.
CHOICES.set("tile", (value) => {
  const [place, tile] = value.split("/");
  const sweep = data.sweeps[Number(place)];
  if (!sweep) return null;
  return {
    title: `tile ${tile} of the sweep at ${sweep.place}`,
    kernels: kernels.filter(({ tiles }) => tiles.includes(value)),
  };
});

function addUp(sweep) {
  const tiles = new Map();
  for (const { cells } of sweep.slices.filter((slice) => passesAll(slice.key))) {
    for (const [m, n, ...counts] of cells) {
      const known = tiles.get(`${m}x${n}`);
      tiles.set(`${m}x${n}`, known ? known.map((count, place) => count + counts[place]) : counts);
    }
  }
  return tiles;
}

// The rules that drop something, the largest first.
function causesOf(sweep, dropped) {
  return sweep.rules
    .map((rule, place) => ({ ...rule, ...RULE_MARKS.get(rule.code), count: dropped[place] }))
    .filter(({ count }) => count)
    .sort((one, other) => other.count - one.count);
}

function marked(tag, attributes, { sign, colour }) {
  const node = make(tag, attributes, sign);
  node.classList.toggle("alive", colour === ALIVE);
  node.style.backgroundColor = colour;
  return node;
}

function tileCell(sweep, tile, counts, blame) {
  if (!counts) return make("td", { class: "none", "aria-label": `${tile}: no point` });
  const [survivors, ...dropped] = counts;
  const causes = causesOf(sweep, dropped);
  const parts = causes.map(({ count, code }) => `${number(count)} dropped by ${code}`);
  const label = `${tile}: ${[`${number(survivors)} legal`, ...parts].join(", ")}`;
  const mark = survivors ? { sign: survivors, colour: ALIVE } : RULE_MARKS.get(sweep.rules[blame(dropped)].code);
  const cell = marked("td", { "aria-label": label }, mark);
  cell.tile = tile;
  cell.choice = `tile:${data.sweeps.indexOf(sweep)}/${tile}`;
  cell.style.backgroundImage = stripe([{ count: survivors, colour: ALIVE }, ...causes]);
  return cell;
}

// Every point of a tile, in the colour of its fate.
function stripe(shares) {
  const total = sum(shares.map(({ count }) => count));
  let reached = 0;
  const stops = shares.map(({ count, colour }) => `${colour} 0 ${(100 * (reached += count)) / total}%`);
  return `linear-gradient(to right, ${stops})`;
}

function sweepMap(sweep, tiles, blame, area, explain) {
  const [ms, ns] = sweep.sizes;
  const corner = make("th", { class: "corner" }, `${sweep.axes[0]} ↓`, make("br"), `${sweep.axes[1]} →`);
  const head = make("tr", {}, corner, ns.map((n) => make("th", { scope: "col" }, n)));
  const lines = ms.map((m) =>
    make(
      "tr",
      {},
      make("th", { scope: "row" }, m),
      ns.map((n) => tileCell(sweep, `${m}x${n}`, tiles.get(`${m}x${n}`), blame)),
    ),
  );
  return grid(`Map of the sweep at ${sweep.place}`, head, lines, area, explain);
}

// A point of the tile that the rule drops, and the rule's message for it. One that passes the filters, if there is one.
function exampleOf(sweep, tile, { examples }) {
  const sizes = tile.replace("x", " ");
  const keys = sweep.slices.filter(({ key }) => passesAll(key)).map(({ key }) => [sizes, ...Object.values(key)].join(" "));
  return [...keys, sizes].map((key) => examples[key]).find(Boolean);
}

// The fate of the points of one tile, or of the whole sweep.
function sweepReadout(sweep, [survivors, ...dropped], cell, isChosen) {
  const line = (mark, count, name, text) =>
    make(
      "tr",
      {},
      make("td", {}, marked("span", { class: "swatch" }, mark)),
      make("td", { class: "number" }, number(count)),
      make("td", {}, name, text),
    );
  const cause = (rule) => {
    const [point, message] = (cell && exampleOf(sweep, cell.tile, rule)) ?? [];
    const text = point ? [make("p", {}, prose(message)), quiet(`for example on ${point}`)] : quiet(prose(rule.summary));
    return line(rule, rule.count, make("code", {}, rule.code), text);
  };
  const list = cell && isChosen && listButton(cell.choice, inView(choiceOf(cell.choice).kernels).length);
  const hint = !cell && sweep.sizes && quiet("A green tile shows how many. Choose any tile for its reasons.");
  const lines = [line({ sign: "#", colour: ALIVE }, survivors, "legal ", list || hint), causesOf(sweep, dropped).map(cause)];
  const title = cell ? `Tile ${cell.tile}` : "The whole sweep";
  return [
    make("h4", {}, title, quiet(` ${counted(survivors + sum(dropped), "point")}`)),
    make("table", { class: "rules", "aria-label": "Points by rule" }, lines),
  ];
}

function sweepCard({ sweep, tiles }) {
  const whole = [sweep.survivors, ...sweep.rules.map((rule) => rule.dropped)];
  const totals = sweep.sizes ? whole.map((_, place) => sum([...tiles.values()].map((each) => each[place]))) : whole;
  const map = make("div", { class: "map" });
  const readout = make("div", { class: "readout", "aria-live": "polite" });
  const area = make("div", { class: "beside" }, map, readout);
  const explain = (pointedAt, isChosen) => {
    const cell = pointedAt?.tile ? pointedAt : null;
    readout.classList.toggle("pinned", Boolean(cell));
    readout.replaceChildren(...sweepReadout(sweep, cell ? tiles.get(cell.tile) : totals, cell, isChosen));
  };
  const blame = make("select", {}, Object.keys(BLAME).map((text) => make("option", {}, text)));
  const draw = () => map.replaceChildren(sweepMap(sweep, tiles, BLAME[blame.value], area, explain));
  blame.addEventListener("input", draw);
  if (sweep.sizes) draw();
  else {
    map.append(make("p", { class: "note" }, "This sweep has too many tile sizes for a map."));
    explain(null);
  }
  const isSliced = sweep.slices[0]?.key.target;
  const lacksExamples = sweep.sizes && sweep.rules.some((rule) => !Object.keys(rule.examples).length);
  const hasChoice = [...tiles.values()].some(([alive, ...dropped]) => !alive && dropped.filter(Boolean).length > 1);
  return make(
    "article",
    { class: "card" },
    make("h3", {}, sweep.table, quiet(` ${sweep.place}`)),
    !isSliced && make("p", { class: "quiet" }, "It is too large to filter by target or key, and is shown whole."),
    lacksExamples && make("p", { class: "quiet" }, prose("Its tiles' figures are left out; `tileconf explain` has them.")),
    hasChoice && make("label", { class: "inline" }, "Mark a refused tile by the rule that ", blame),
    area,
  );
}

function drawSweeps() {
  const shown = data.sweeps
    .filter((sweep) => passes("table", sweep.table))
    .map((sweep) => ({ sweep, tiles: addUp(sweep) }))
    .filter(({ sweep, tiles }) => tiles.size || !sweep.sizes);
  const isBroad = shown.some(({ sweep }) => sweep.sizes?.[1].length > COLUMNS_BESIDE_COVERAGE);
  document.getElementById("sweeps").classList.toggle("broad", isBroad);
  const chosen = shown.findIndex(({ sweep }) => view.only?.startsWith(`tile:${data.sweeps.indexOf(sweep)}/`));
  fill("sweeps", inPortions(shown, Math.max(4, chosen + 1), sweepCard), "No sweep has such a point.");
  // A large map opens at its chosen tile.
  const tile = document.querySelector(".map [aria-selected]");
  const frame = tile?.closest(".scroll");
  const [own, around] = [tile, frame].map((each) => each?.getBoundingClientRect());
  frame?.scrollBy(own.x - around.x - around.width / 2, own.y - around.y - around.height / 2);
}
