// The kernels, a page at a time: only what is drawn costs time.

const PAGE_SIZE = 50;
const VERDICTS = { legal: "good", warning: "warn", waived: "warn", refused: "bad" };
const STATUSES = { agree: "good", disagree: "bad", undecided: "warn", "no-verdict": "warn" };
const EVIDENCE = { probe: "instruction probe", stand_in: "stand-in", run: "CPU run" };

const kernels = data.kernels.map((values) => {
  const kernel = {};
  data.columns.forEach((name, place) => (kernel[name] = values[place]));
  const { name, id, file, line, target, tile, findings, verified } = kernel;
  kernel.compiled = verified?.compiled;
  const codes = findings.map(([, code]) => code);
  kernel.text = `${name} ${id} ${target} ${file}:${line} [${tile}] ${codes}`.toLowerCase();
  kernel.results = resultsOf(verified);
  return kernel;
});

// The words by which the filter finds a kernel. The first is the status of the kernel itself.
function resultsOf(verified) {
  if (!verified) return ["not verified"];
  const results = [verified.status, ...evidenceOf(verified).map(({ kind, status }) => `${kind}: ${status}`)];
  if (verified.compiled?.vgpr_spills || verified.compiled?.sgpr_spills) results.push("spills");
  return results;
}

function evidenceOf(verified) {
  return Object.entries(EVIDENCE).flatMap(([key, kind]) => (verified?.[key] ? [{ kind, ...verified[key] }] : []));
}

function statusBadge(prefix, status, verified) {
  // For a refused kernel, to agree is to fail as predicted, which earns no tick.
  if (status === "agree" && !verified.legal) return badge("none", `${prefix}refusal confirmed`);
  return badge(Object.hasOwn(STATUSES, status) ? STATUSES[status] : "none", `${prefix}${status}`);
}

function statusCell({ verified, results }) {
  const evidence = evidenceOf(verified).map(({ kind, status }) => statusBadge(`${kind}: `, status, verified));
  return [statusBadge("", results[0], verified), evidence.map((each) => make("small", {}, each))];
}

function ldsCell({ lds, capacity }) {
  const bar = make("span", { class: lds > capacity ? "over" : null });
  bar.style.width = `${Math.min(100, (100 * lds) / capacity)}%`;
  const share = lds > capacity ? Math.ceil((100 * lds) / capacity) : Math.floor((100 * lds) / capacity);
  const bytes = make("span", {}, `${number(lds)} of ${number(capacity)}`);
  return [
    make("span", { class: "figures" }, bytes, make("b", {}, `${share}%`)),
    make("span", { class: "meter", "aria-hidden": "true" }, bar),
  ];
}

function nameCell(kernel) {
  const toggle = ({ currentTarget: button }) => {
    const line = button.closest("tr");
    const isOpen = button.getAttribute("aria-expanded") === "true";
    button.setAttribute("aria-expanded", !isOpen);
    if (isOpen) line.nextElementSibling.remove();
    else line.after(make("tr", { class: "details" }, make("td", { colspan: COLUMNS.length }, details(kernel))));
  };
  const parts = kernel.name.split(/(?<=_)/);
  const tile = parts.findIndex((part) => /\dx\d/.test(part));
  const name = parts.map((part, place) => [place === tile ? make("b", {}, part) : part, make("wbr")]);
  const notes = [
    kernel.when && `when ${kernel.when}`,
    kernel.fallback && "fallback",
    ...kernel.findings.map(([, code]) => code),
  ].filter(Boolean);
  return [
    make("button", { type: "button", class: "name", "aria-expanded": "false", onclick: toggle }, name),
    make("small", { class: "quiet" }, [`${kernel.file}:${kernel.line}`, ...notes].join(" · ")),
  ];
}

function details({ id, table, findings, verdict, verified, compiled }) {
  const facts = [["id", id], ["table", table]];
  for (const [weight, code, message] of findings) facts.push([`${weight}: ${code}`, message]);
  if (verified?.reason) facts.push([`verify: ${verified.status}`, verified.reason]);
  if (verified && verified.legal !== (verdict !== "refused")) {
    facts.push(["verify", `held it to be ${verified.legal ? "legal" : "refused"}, under another CK or other waivers`]);
  }
  const { where, message } = verified?.error ?? {};
  if (message) facts.push(["compiler", where ? `${where}: ${message}` : message]);
  if (compiled) {
    facts.push(
      ["compiled LDS", counted(compiled.lds_bytes, "byte")],
      ["spills", `${counted(compiled.vgpr_spills, "VGPR")}, ${counted(compiled.sgpr_spills, "SGPR")}`],
      ["scratch", `${counted(compiled.scratch_bytes, "byte")} a lane`],
      ["matrix instructions", compiled.matrix_instructions.join(", ") || "none"],
    );
  }
  for (const { kind, status, reason } of evidenceOf(verified)) facts.push([`${kind}: ${status}`, reason]);
  return make("dl", {}, facts.map(([term, text]) => [make("dt", {}, term), make("dd", {}, text)]));
}

function figure(title, value, hint) {
  return { title, value, hint, isNumber: true, draw: (kernel) => value(kernel) ?? "–" };
}

function spillsColumn() {
  const value = ({ compiled }) => compiled && compiled.vgpr_spills + compiled.sgpr_spills;
  const column = figure("Spills", value, "VGPRs and SGPRs");
  return { ...column, draw: (kernel) => (value(kernel) ? badge("warn", value(kernel)) : column.draw(kernel)) };
}

const COLUMNS = [
  {
    title: "Verdict",
    value: (kernel) => -Object.keys(VERDICTS).indexOf(kernel.verdict),
    draw: ({ verdict }) => badge(VERDICTS[verdict], verdict),
  },
  { title: "Target", value: (kernel) => data.targets.indexOf(kernel.target), draw: (kernel) => kernel.target },
  { title: "Kernel", value: (kernel) => kernel.name, draw: nameCell },
  { title: "LDS bytes", value: (kernel) => kernel.lds / kernel.capacity, isNumber: true, draw: ldsCell },
  figure("Threads", (kernel) => kernel.threads),
];
if (data.toolchains.length) {
  COLUMNS.push(
    figure("VGPR", (kernel) => kernel.compiled?.vgprs),
    figure("AGPR", (kernel) => kernel.compiled?.agprs),
    figure("SGPR", (kernel) => kernel.compiled?.sgprs),
    spillsColumn(),
    figure("Occupancy", (kernel) => kernel.compiled?.occupancy, "Waves per SIMD"),
    { title: "Verify", value: (kernel) => kernel.results[0], draw: statusCell },
  );
}

const kernelList = {
  matching: [],
  page: 0,
  order: null, // a column, and 1 or -1
  head: make("tr", {}, COLUMNS.map(heading)),
  body: make("tbody"),
  count: make("span", { id: "count", role: "status" }),
  turners: [["Previous", -1], ["Next", 1]].map(([text, step]) =>
    make("button", { type: "button", onclick: () => drawPage(kernelList.page + step) }, text),
  ),
};

function heading(column) {
  const sort = ({ currentTarget: button }) => {
    const [sorted, direction] = kernelList.order ?? [];
    kernelList.order = [column, sorted === column ? -direction : column.isNumber ? -1 : 1];
    for (const cell of kernelList.head.cells) cell.removeAttribute("aria-sort");
    button.parentElement.setAttribute("aria-sort", kernelList.order[1] > 0 ? "ascending" : "descending");
    drawKernels();
  };
  const button = make("button", { type: "button", title: column.hint, onclick: sort }, column.title);
  return make("th", { scope: "col", class: column.isNumber && "number" }, button);
}

function drawPage(wanted) {
  const { matching, body, count, turners } = kernelList;
  const last = Math.max(0, Math.ceil(matching.length / PAGE_SIZE) - 1);
  const page = (kernelList.page = Math.max(0, Math.min(wanted, last)));
  const shown = matching.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE);
  const line = (kernel) =>
    make("tr", {}, COLUMNS.map(({ isNumber, draw }) => make("td", { class: isNumber && "number" }, draw(kernel))));
  body.replaceChildren(...shown.map(line));
  const found = matching.length === kernels.length ? "" : `${number(matching.length)} of `;
  const part = last ? `, showing ${number(page * PAGE_SIZE + 1)} to ${number(page * PAGE_SIZE + shown.length)}` : "";
  count.textContent = `${found}${counted(kernels.length, "kernel")}${part}`;
  turners.forEach((button, isNext) => {
    button.hidden = !last;
    button.setAttribute("aria-disabled", page === (isNext ? last : 0)); // A disabled button would lose the focus.
  });
}

function drawKernels() {
  const names = ["table", "target", "dtype", "shape", "verdict"].filter((name) => chosen[name]);
  kernelList.matching = kernels.filter(
    (kernel) =>
      names.every((name) => passes(name, kernel[name])) &&
      kernel.results.some((result) => passes("verify", result)) &&
      (chosen.search ?? []).every((word) => kernel.text.includes(word)),
  );
  if (kernelList.order) {
    const [{ value }, direction] = kernelList.order;
    kernelList.matching.sort((one, other) => {
      const [a, b] = [value(one), value(other)];
      if (a == null || b == null) return (a == null) - (b == null); // What was not measured comes last.
      return direction * ((a > b) - (a < b));
    });
  }
  drawPage(0);
}

function startKernels() {
  const { head, body, count, turners } = kernelList;
  const table = make("table", { class: "list" }, make("thead", {}, head), body);
  const pager = make("p", { class: "pager" }, count, turners);
  fill("kernels", [pager, make("div", { class: "card scroll" }, table)]);
}
