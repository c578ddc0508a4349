// Puts the sections together.

function menus() {
  const distinct = (values) => [...new Set(values)].filter((value) => value != null);
  const natural = new Intl.Collator("en", { numeric: true }).compare;
  const keys = [
    ...data.tables.flatMap((table) => table.columns),
    ...data.sweeps.flatMap((sweep) => sweep.slices.map((slice) => slice.key)),
  ];
  const targets = [...data.tables.flatMap((table) => Object.keys(table.targets)), ...keys.map((key) => key.target)];
  const results = distinct(kernels.flatMap((kernel) => kernel.results)).sort(natural);
  return [
    ["table", "Table", distinct(data.tables.map((table) => table.name))],
    ["target", "Target", data.targets.filter((target) => targets.includes(target))],
    ["dtype", "Dtype", distinct(keys.map((key) => key.dtype)).sort(natural)],
    ["shape", data.keyTitle, distinct(keys.map((key) => key.shape)).sort(natural)],
    ["verdict", "Verdict", Object.keys(VERDICTS)],
    ...(data.toolchains.length ? [["verify", "Verify", results]] : []),
  ];
}

function summary() {
  if (!data.toolchains.length) return data.summary;
  const statuses = kernels.map(({ results }) => results[0]);
  const counts = grouped(statuses, String).map((alike) => `${number(alike.length)} ${alike[0]}`);
  return `${data.summary} · verify: ${counts.join(", ")}`;
}

function drawMaps() {
  drawFaults();
  drawCoverage();
  drawSweeps();
}

document.title = `${data.source} · tileconf report`;
document.getElementById("source").append(data.source);
document.getElementById("summary").append(summary());
document.getElementById("notes").append(...data.notes.map((note) => make("p", { class: "note" }, `Note: ${note}.`)));
document.querySelector("footer").append(
  `tileconf ${data.version}. The LDS is predicted.`,
  ...data.toolchains.map((each) => ` Registers and spills are from ${each}.`),
);
document.getElementById("faults").hidden = !data.faults.length;
document.getElementById("sweeps").hidden = !data.sweeps.length;
for (const section of document.querySelectorAll("section:not([hidden])")) {
  const title = section.querySelector("h2").textContent;
  document.querySelector("nav").append(make("button", { type: "button", onclick: () => goTo(section.id) }, title));
}

startKernels();
drawMaps();
startFilters(menus(), (hasChanged) => {
  if (["table", "target", "dtype", "shape"].some(hasChanged)) drawMaps();
  drawKernels();
});
