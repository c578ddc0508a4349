// The list of kernels. It draws one page at a time, so that a long list stays fast.

const PAGE_SIZE = 50;
const MILD_VERDICTS = { legal: "good", warning: "warn", waived: "warn" }; // Every other verdict is an error.

function gravity({ verdict }) {
  const rank = Object.keys(MILD_VERDICTS).indexOf(verdict);
  return rank >= 0 ? rank : verdict === "refused" ? 4 : 3;
}

const gravestFirst = (one, other) => gravity(other) - gravity(one);
const verdictBadge = ({ verdict }) => badge(MILD_VERDICTS[verdict] ?? "bad", verdict);

function searchText(kernel) {
  const { name, id, table, file, line, target, verdict, notes, findings } = kernel;
  const codes = findings.map(([, code]) => code);
  return (kernel.text ??= `${name} ${id} ${table} ${target} ${file}:${line} ${verdict} ${notes} ${codes}`.toLowerCase());
}

function shareCell({ lds, capacity }) {
  const bar = make("span", { class: lds > capacity ? "over" : null });
  bar.style.width = `${Math.min(100, (100 * lds) / capacity)}%`;
  const share = lds > capacity ? Math.ceil((100 * lds) / capacity) : Math.floor((100 * lds) / capacity);
  return [
    make("span", { class: "figures" }, make("b", {}, `${share}%`), quiet(` of ${number(capacity)}`)),
    make("span", { class: "meter", "aria-hidden": "true" }, bar),
  ];
}

// A line under a kernel's own, from its name's column on.
function wideLine(kind, content) {
  return make("tr", { class: kind }, make("td", { colspan: 2 }), make("td", { colspan: COLUMNS.length - 2 }, content));
}

function nameCell(kernel) {
  const toggle = ({ currentTarget: name }) => {
    const lines = name.closest("tbody");
    const isOpen = name.getAttribute("aria-expanded") === "true";
    name.setAttribute("aria-expanded", !isOpen);
    if (isOpen) lines.lastChild.remove();
    else lines.append(wideLine("details", details(kernel)));
  };
  const parts = kernel.name.split(/(?<=_)/);
  const tile = parts.findIndex((part) => /\dx\d/.test(part));
  const name = parts.map((part, place) => [place === tile ? make("b", {}, part) : part, make("wbr")]);
  return [
    button(name, toggle, { class: "name", "aria-expanded": "false" }),
    make("small", { class: "quiet" }, [`${kernel.file}:${kernel.line}`, ...kernel.notes].join(" · ")),
  ];
}

function details(kernel) {
  const cause = (code) => paragraphsOf(OPS.get(kernel.table), code).map((each) => make("p", {}, prose(each)));
  const facts = [
    ["id", kernel.id],
    ["table", kernel.table],
    ...kernel.findings.map(([, code]) => [code, cause(code)]),
    ...verifiedFacts(kernel),
  ];
  return make("dl", {}, facts.map(([term, text]) => [make("dt", {}, term), make("dd", {}, text)]));
}

const COLUMNS = [
  { name: "verdict", title: "Verdict", value: (kernel) => -gravity(kernel), draw: verdictBadge },
  { name: "target", title: "Target", value: ({ target }) => data.targets.indexOf(target), draw: ({ target }) => target },
  { name: "kernel", title: "Kernel", value: (kernel) => kernel.name, draw: nameCell },
  { ...figure("lds", "LDS bytes", (kernel) => kernel.lds), draw: (kernel) => number(kernel.lds) },
  { ...figure("share", "LDS share", ({ lds, capacity }) => lds / capacity, "Of the target's LDS"), draw: shareCell },
  figure("threads", "Threads", (kernel) => kernel.threads),
  ...(data.toolchains.length ? verifiedColumns() : []),
];

const kernelList = {
  matching: [],
  page: 1,
  head: make("tr", {}, COLUMNS.map(heading)),
  table: make("table", { class: "list" }),
  count: make("span", { id: "count", role: "status" }),
  choice: make("span", { id: "choice" }),
  turners: [["Previous", -1], ["Next", 1]].map(([text, step]) =>
    button(text, ({ target }) => target.ariaDisabled !== "true" && change({ page: String(kernelList.page + step) })),
  ),
};

// `view.sort` is a column's name, after a minus for the largest first.
function heading({ name, title, hint, isNumber }) {
  const [first, second] = isNumber ? [`-${name}`, name] : [name, `-${name}`];
  const sort = () => change({ sort: view.sort === first ? second : first });
  return make("th", { scope: "col", class: isNumber && "number" }, button(title, sort, { title: hint }));
}

function kernelLines(kernel) {
  const cell = ({ name, title, isNumber, draw }) =>
    make("td", { class: `${name}-cell${isNumber ? " number" : ""}`, "data-title": title }, draw(kernel));
  const line = make("tr", { class: kernel.compiled ? "kernel" : "kernel uncompiled" }, COLUMNS.map(cell));
  return make("tbody", {}, line, kernel.findings.length > 0 && wideLine("findings", findingLines(kernel)));
}

function drawPage() {
  const { matching, table, count, turners } = kernelList;
  const pages = Math.max(1, Math.ceil(matching.length / PAGE_SIZE));
  const page = (kernelList.page = Math.max(1, Math.min(parseInt(view.page) || 1, pages)));
  const skipped = (page - 1) * PAGE_SIZE;
  const shown = matching.slice(skipped, skipped + PAGE_SIZE);
  for (const body of [...table.tBodies]) body.remove();
  table.append(...shown.map(kernelLines));
  const found = matching.length === kernels.length ? "" : `${number(matching.length)} of `;
  const part = pages > 1 ? `, showing ${number(skipped + 1)} to ${number(skipped + shown.length)}` : "";
  count.textContent = `${found}${counted(kernels.length, "kernel")}${part}`;
  turners.forEach((turner, isNext) => {
    turner.hidden = pages === 1;
    turner.ariaDisabled = page === (isNext ? pages : 1); // A disabled button would lose the focus.
  });
}

function sortKernels(matching) {
  const direction = view.sort?.startsWith("-") ? -1 : 1;
  const sorted = COLUMNS.find(({ name }) => name === view.sort?.replace(/^-/, ""));
  COLUMNS.forEach((column, place) => {
    kernelList.head.cells[place].ariaSort = column !== sorted ? null : direction > 0 ? "ascending" : "descending";
  });
  if (!sorted) return matching.sort(gravestFirst);
  return matching.sort((one, other) => {
    const [a, b] = [sorted.value(one), sorted.value(other)];
    if (a == null || b == null) return (a == null) - (b == null); // What was not measured comes last.
    return direction * ((a > b) - (a < b));
  });
}

function drawKernels() {
  const choice = choiceOf(view.only);
  const words = view.search?.toLowerCase().match(/\S+/g) ?? [];
  kernelList.matching = sortKernels(
    inView(choice?.kernels ?? kernels).filter(
      (kernel) =>
        passes("verdict", kernel.verdict) &&
        kernel.results.some((result) => passes("verify", result)) &&
        words.every((word) => searchText(kernel).includes(word)),
    ),
  );
  const drop = () => {
    change({ only: "" });
    scrollToSection("kernels");
  };
  kernelList.choice.replaceChildren(choice ? button(`Only ${choice.title} ✕`, drop, { title: "List the others too" }) : "");
}

// The filters that concern only kernels stand right above the list, so that their effect is in view.
function listFilters() {
  const search = make("input", { name: "search", type: "search", placeholder: "name, id, file:line or rule ( / )" });
  const bringIntoView = () => document.querySelector("#kernels h2").scrollIntoView();
  search.addEventListener("input", () => search.getBoundingClientRect().top > innerHeight / 2 && bringIntoView());
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === search || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    search.focus({ preventScroll: true });
    bringIntoView();
  });
  const verdicts = groupsOf(kernels, (kernel) => kernel.verdict).map(([first]) => first);
  return make(
    "form",
    { role: "search", "aria-label": "Kernels" },
    make("label", { class: "wide" }, "Search", search),
    menu("verdict", "Verdict", verdicts.sort(gravestFirst).map((kernel) => kernel.verdict)),
    data.toolchains.length > 0 && menu("verify", "Verify", distinct(kernels.flatMap((kernel) => kernel.results)).sort()),
  );
}

function startKernels() {
  const { head, table, count, choice, turners } = kernelList;
  table.append(make("thead", {}, head));
  // Where the columns would not fit, each kernel is a block of labelled figures.
  const narrow = matchMedia(`(max-width: ${data.toolchains.length ? 77 : 50}rem)`);
  narrow.onchange = () => table.classList.toggle("stacked", narrow.matches);
  narrow.onchange();
  const pager = make("p", { class: "pager" }, choice, count, turners);
  fill("kernels", [make("div", { class: "tools" }, listFilters(), pager), make("div", { class: "card" }, table)]);
}
