// For each sweep, tile M by tile N. A tile holds a point for each choice of the other fields.

const COLOURS = 8;
const ALIVE = "var(--alive-ground)";

// A rule has one letter and one colour in every map.
const RULE_MARKS = new Map(
  grouped(data.sweeps.flatMap((sweep) => sweep.rules), (rule) => rule.code)
    .sort((one, other) => sum(other.map((rule) => rule.dropped)) - sum(one.map((rule) => rule.dropped)))
    .map(([{ code }], rank) => {
      const sign = String.fromCharCode(65 + (rank % 26)) + (rank < 26 ? "" : Math.floor(rank / 26));
      return [code, { sign, colour: `var(--rule${rank % COLOURS})` }];
    }),
);

// Each gives a rule's place, from the points that each rule drops.
const BLAME = {
  "drops most of its points": (dropped) => dropped.indexOf(Math.max(...dropped)),
  "stops its most nearly legal point": (dropped) => dropped.findLastIndex(Boolean),
};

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
  cell.tile = survivors && tile;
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

function sweepMap(sweep, tiles, blame) {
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
  const readout = make("p", { class: "readout" }, "The stripe divides a tile's points by rule. Choose a tile to list it.");
  const list = ({ tile }) => {
    if (!tile) return;
    choose({ ...Object.fromEntries(new FormData(form)), table: sweep.table, search: `[${tile}]` });
    goTo("kernels");
  };
  return [grid(`Map of the sweep at ${sweep.place}`, head, lines, readout, list), readout];
}

function sweepLegend(sweep, [survivors, ...dropped]) {
  const legal = { sign: "#", colour: ALIVE, count: survivors, summary: "A tile shows its number of legal points" };
  const line = ({ sign, colour, count, code, summary }) =>
    make(
      "tr",
      {},
      make("td", {}, marked("span", { class: "swatch" }, { sign, colour })),
      make("td", { class: "number" }, number(count)),
      make("td", {}, code ? make("code", {}, code) : "legal", make("span", { class: "quiet" }, prose(summary))),
    );
  const lines = [legal, ...causesOf(sweep, dropped)].map(line);
  return make("table", { class: "rules", "aria-label": "Points by rule" }, lines);
}

function sweepCard({ sweep, tiles }) {
  const whole = [sweep.survivors, ...sweep.rules.map((rule) => rule.dropped)];
  const totals = sweep.sizes ? whole.map((_, place) => sum([...tiles.values()].map((each) => each[place]))) : whole;
  const map = make("div", { class: "map" });
  const blame = make("select", {}, Object.keys(BLAME).map((text) => make("option", {}, text)));
  const draw = () => map.replaceChildren(...sweepMap(sweep, tiles, BLAME[blame.value]));
  blame.addEventListener("input", draw);
  if (sweep.sizes) draw();
  else map.append(make("p", { class: "note" }, "This sweep has too many tile sizes for a map."));
  const isSliced = sweep.slices[0]?.key.target;
  const hasChoice = [...tiles.values()].some(([alive, ...dropped]) => !alive && dropped.filter(Boolean).length > 1);
  return make(
    "article",
    { class: "card" },
    make("h3", {}, sweep.table, make("span", { class: "quiet" }, ` ${sweep.place}, ${counted(sum(totals), "point")}`)),
    !isSliced && make("p", { class: "quiet" }, "It is too large to filter by target or key, and is shown whole."),
    hasChoice && make("label", { class: "inline" }, "Mark a refused tile by the rule that ", blame),
    make("div", { class: "beside" }, map, sweepLegend(sweep, totals)),
  );
}

function drawSweeps() {
  const shown = data.sweeps
    .filter((sweep) => passes("table", sweep.table))
    .map((sweep) => ({ sweep, tiles: addUp(sweep) }))
    .filter(({ sweep, tiles }) => tiles.size || !sweep.sizes);
  fill("sweeps", inPortions(shown, 4, sweepCard), "No sweep has such a point.");
}
