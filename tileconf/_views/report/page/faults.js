// What `check` says, errors first.

function drawFaults() {
  const onTarget = ({ targets }) => !targets.length || targets.some((target) => passes("target", target));
  const faults = data.faults.filter((fault) => passes("table", fault.table) && onTarget(fault));
  faults.sort((one, other) => one.severity.localeCompare(other.severity));
  const draw = ({ severity, code, place, message, targets }) =>
    make(
      "p",
      { class: "fault" },
      badge(severity === "error" ? "bad" : "warn", `${severity}: ${code}`),
      make("code", {}, place),
      make("span", {}, prose(message)),
      targets.length > 0 && make("span", { class: "quiet" }, `on ${targets.join(", ")}`),
    );
  fill("faults", inPortions(faults, 5, draw), "None for these filters.");
}
