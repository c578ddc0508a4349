// Puts the sections together.

function keyMenus() {
  const natural = new Intl.Collator("en", { numeric: true }).compare;
  const keys = [
    ...data.tables.flatMap((table) => table.columns),
    ...data.sweeps.flatMap((sweep) => sweep.slices.map((slice) => slice.key)),
  ];
  const targets = [...data.tables.flatMap((table) => Object.keys(table.targets)), ...keys.map((key) => key.target)];
  return [
    menu("table", "Table", data.tables.map((table) => table.name)),
    menu("target", "Target", data.targets.filter((target) => targets.includes(target))),
    menu("dtype", "Dtype", distinct(keys.map((key) => key.dtype)).sort(natural)),
    menu("shape", data.keyTitle, distinct(keys.map((key) => key.shape)).sort(natural)),
  ];
}

function drawHeader() {
  const { source, command, ck, targets } = data.origin;
  const fact = (term, ...text) => make("span", {}, quiet(`${term} `), text);
  const statuses = groupsOf(kernels.map(({ results }) => results[0]), String);
  const tone = data.faults.some(({ severity }) => severity === "error") ? "bad" : data.faults.length ? "warn" : "good";
  document.title = `${source} · tileconf report`;
  document.getElementById("source").append(source);
  document.getElementById("summary").append(badge(tone, data.summary));
  document.getElementById("origin").append(
    fact("Judged for CK", prose(ck)),
    fact("Targets", targets ? `only ${shortened(targets).join(", ")}` : "all in the tables"),
    data.toolchains.length ? fact("Verify", statuses.map((alike) => `${number(alike.length)} ${alike[0]}`).join(", ")) : "",
  );
  document.getElementById("notes").append(...data.notes.map((note) => make("p", { class: "note" }, `Note: ${note}.`)));
  document.querySelector("footer").append(
    `Made by tileconf ${data.version} with `,
    make("code", {}, command),
    ". The LDS is predicted, and a fix is legal but not known to be fast.",
    ...data.toolchains.map((each) => ` Registers and spills are from ${each}.`),
  );
}

drawHeader();
for (const section of ["faults", "waivers", "sweeps"]) document.getElementById(section).hidden = !data[section].length;
for (const section of document.querySelectorAll("section:not([hidden])")) {
  document.querySelector("nav").append(button(section.querySelector("h2").firstChild.data, () => goTo(section.id)));
}
const clear = () => change(Object.fromEntries(Object.keys(view).map((name) => [name, ""])));
document.getElementById("filters").append(...keyMenus(), button("Clear", clear));

startKernels();
startView((hasChanged) => {
  if (KEY_FILTERS.some(hasChanged)) {
    drawFaults();
    drawCoverage();
    drawSweeps();
  } else if (hasChanged("only")) {
    for (const table of document.querySelectorAll("[role=grid]")) table.showChoice();
  }
  if ([...KEY_FILTERS, "only", "verdict", "verify", "search", "sort"].some(hasChanged)) drawKernels();
  drawPage();
});
