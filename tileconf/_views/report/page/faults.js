// What `check` says, with what to write instead; and the waivers, with their reasons.

const EXPLANATIONS = new Map(Object.entries(data.explanations));
const FIXES = new Map(
  data.faults.flatMap(({ file, rows }) =>
    rows.filter(({ fix }) => fix.length).map((row) => [rowKey(file, row.number), row.fix]),
  ),
);
const WAIVERS = new Map(
  data.waivers.flatMap((waiver) => waiver.rows.map((row) => [`${waiver.code} ${rowKey(waiver.file, row)}`, waiver])),
);

const kernelsOfRows = (file, rows) => distinct(rows).flatMap((row) => KERNELS_BY_ROW.get(rowKey(file, row)) ?? []);
const fields = (fix) => make("code", { class: "fields" }, fix.join(", "));

CHOICES.set("fault", (place) => {
  const fault = data.faults[Number(place)];
  if (!fault) return null;
  const own = kernelsOfRows(fault.file, fault.rows.map((row) => row.number)).filter(
    ({ target }) => !fault.targets.length || fault.targets.includes(target),
  );
  const blamed = own.filter(({ findings }) => findings.some(([, code]) => code === fault.code));
  return { title: `${fault.code} at ${fault.file}:${fault.line}`, kernels: blamed.length ? blamed : own };
});

CHOICES.set("waiver", (place) => {
  const waiver = data.waivers[Number(place)];
  if (!waiver) return null;
  const needsIt = ({ findings }) => findings.some(([, code]) => code === waiver.code);
  return {
    title: `the waiver at ${waiver.file}:${waiver.line}`,
    kernels: kernelsOfRows(waiver.file, waiver.rows).filter(needsIt),
  };
});

const isRule = (op, code) => EXPLANATIONS.has(`${op} ${code}`);

function paragraphsOf(op, code) {
  return EXPLANATIONS.get(`${op} ${code}`) ?? EXPLANATIONS.get(code) ?? [];
}

// The rule in one line, which opens to its cause.
function why(op, code) {
  const paragraphs = paragraphsOf(op, code);
  const [title, ...rest] = isRule(op, code) ? paragraphs : [`What \`${code}\` means`, ...paragraphs];
  const text = [...rest, `\`tileconf explain ${code}\` says more.`].map((each) => make("p", {}, prose(each)));
  return make("details", { class: "why" }, make("summary", {}, prose(title)), text);
}

// A kernel's findings, each with what to do about it or why it was let through.
function findingLines(kernel) {
  const row = rowKey(kernel.file, kernel.row);
  const lines = kernel.findings.map(([verdict, code, message]) => {
    const waiver = verdict === "waived" && WAIVERS.get(`${code} ${row}`);
    const reason = waiver && make("span", { class: "reason" }, "Waived because: ", make("q", {}, waiver.reason));
    return make("p", { class: "finding" }, make("b", {}, code), " ", prose(message), reason);
  });
  if (kernel.verdict === "refused") lines.push(fixLine(FIXES.get(row) ?? [], ""));
  return lines;
}

function fixLine(fix, where) {
  if (!fix.length) return make("p", { class: "fix absent" }, `tileconf has no fix to offer${where && ` for ${where}`}.`);
  return make("p", { class: "fix" }, make("b", {}, "Write "), fields(fix), where && ` in ${where}`);
}

function rowsAt(lines) {
  return lines.length === 1 ? `the row on line ${lines[0]}` : `the rows on lines ${listing(lines)}`;
}

function remedies({ rows, line, op, code, severity }) {
  const lineList = (some) => rowsAt(distinct(some.map((row) => row.line)));
  if (severity === "error" && isRule(op, code)) {
    const alike = groupsOf(rows, (row) => String(row.fix));
    return inPortions(alike, 3, (some) => fixLine(some[0].fix, lineList(some)));
  }
  // A fault of any other kind says what to do in its message.
  return (rows.length > 1 || rows[0]?.line > line) && make("p", { class: "quiet" }, `It concerns ${lineList(rows)}.`);
}

function faultCard(fault) {
  const { severity, code, file, line, column, message, targets, source, op } = fault;
  const tone = severity === "error" ? "bad" : "warn";
  const only = `fault:${data.faults.indexOf(fault)}`;
  const excerpt =
    source?.join("") &&
    make("pre", {}, quiet(line), make("code", {}, source[0], make("mark", { class: tone }, source[1]), source[2]));
  const head = [
    badge(tone, `${severity}: ${code}`),
    make("code", { class: "place" }, `${file}:${line}:${column}`),
    targets.length > 0 && quiet(`on ${shortened(targets).join(", ")}`),
    listButton(only, inView(choiceOf(only).kernels).length),
  ];
  const what = [make("p", {}, prose(message)), excerpt || null];
  return entryCard(`fault ${severity}`, head, what, [remedies(fault), why(op, code)]);
}

function waiverCard(waiver) {
  const { code, file, line, reason, op } = waiver;
  const only = `waiver:${data.waivers.indexOf(waiver)}`;
  const users = inView(choiceOf(only).kernels);
  const message = users[0]?.findings.find(([, found]) => found === code)[2];
  const head = [
    badge("warn", `waived: ${code}`),
    make("code", { class: "place" }, `${file}:${line}`),
    users.length > 0 && quiet(`on ${shortened(distinct(users.map((kernel) => kernel.target))).join(", ")}`),
    listButton(only, users.length),
  ];
  const waived = make("p", {}, message ? prose(message) : quiet("No kernel that is listed here needs it."));
  const because = make("p", { class: "reason" }, "Waived because: ", make("q", {}, reason));
  return entryCard("waiver", head, waived, [because, why(op, code)]);
}

function entryCard(kind, head, left, right) {
  const sides = [left, right].map((side) => make("div", {}, side));
  return make("article", { class: `card entry ${kind}` }, make("h3", {}, head), sides);
}

function drawEntries(section, all, isShown, draw) {
  const shown = all.filter((each) => passes("table", each.table) && isShown(each));
  const count = shown.length === all.length ? number(all.length) : `${number(shown.length)} of ${number(all.length)}`;
  document.querySelector(`#${section} .tally`).replaceChildren(count);
  fill(section, inPortions(shown, 10, draw), "None for these filters.");
}

function drawFaults() {
  const onTarget = ({ targets }) => !targets.length || targets.some((target) => passes("target", target));
  drawEntries("faults", data.faults, onTarget, faultCard);
  drawEntries("waivers", data.waivers, () => true, waiverCard);
}
