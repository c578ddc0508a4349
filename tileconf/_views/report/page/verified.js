// What `verify` found: a kernel's status, its registers, and the other evidence for its row.

const STATUSES = { agree: "good", disagree: "bad", undecided: "warn", "no-verdict": "warn" };
const EVIDENCE = { probe: "instruction probe", stand_in: "stand-in", run: "CPU run" };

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

function verifiedFacts({ verdict, verified, compiled }) {
  const facts = [];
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
  return facts;
}

function figure(name, title, value, hint) {
  return { name, title, value, hint, isNumber: true, draw: (kernel) => value(kernel) ?? "–" };
}

function verifiedColumns() {
  const spilt = ({ compiled }) => compiled && compiled.vgpr_spills + compiled.sgpr_spills;
  return [
    figure("vgpr", "VGPR", (kernel) => kernel.compiled?.vgprs),
    figure("agpr", "AGPR", (kernel) => kernel.compiled?.agprs),
    figure("sgpr", "SGPR", (kernel) => kernel.compiled?.sgprs),
    {
      ...figure("spills", "Spills", spilt, "VGPRs and SGPRs"),
      draw: (kernel) => (spilt(kernel) ? badge("warn", spilt(kernel)) : (spilt(kernel) ?? "–")),
    },
    figure("occupancy", "Occupancy", (kernel) => kernel.compiled?.occupancy, "Waves per SIMD"),
    { name: "verify", title: "Verify", value: (kernel) => kernel.results[0], draw: statusCell },
  ];
}

for (const kernel of kernels) {
  kernel.compiled = kernel.verified?.compiled;
  kernel.results = resultsOf(kernel.verified);
}
