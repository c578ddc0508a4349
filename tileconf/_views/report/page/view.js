// The view: the filters, the chosen cell or tile, the sort and the page. It is kept in the address, so that a link
// shows the same, and each change is a step for the browser's Back.

const KEY_FILTERS = ["table", "target", "dtype", "shape"];
let view = {};
let redraw; // Its argument is a function that says whether a named part of the view has changed.

// A thing passes a filter that does not apply to it. Only `target` may hold several values.
function passes(name, value) {
  if (!view[name] || value == null) return true;
  return name === "target" ? view.target.split(", ").includes(value) : view[name] === value;
}

const passesAll = (thing) => Object.entries(thing).every(([name, value]) => passes(name, value));

// `view.only` is `kind:value`, and narrows the list to one cell, tile, fault or waiver. Each kind's section registers
// a function here, which gives the choice's `title` and `kernels`, or nothing if this report has no such thing.
const CHOICES = new Map();

function choiceOf(only = "") {
  const [kind, ...value] = only.split(":");
  return CHOICES.get(kind)?.(value.join(":"));
}

function record(method) {
  try {
    history[method](null, "", `#${new URLSearchParams(view)}`);
  } catch {
    // A sandboxed frame has no address of its own.
  }
}

function enter(next) {
  const before = view;
  view = Object.fromEntries(Object.entries(next).filter(([, value]) => value));
  for (const control of document.querySelectorAll("form [name]")) {
    const value = view[control.name] ?? "";
    // A link may name several targets at once, or a value of an older report.
    if (control.options && ![...control.options].some((option) => option.value === value)) {
      control.append(make("option", { value }, value));
    }
    if (control.value !== value) control.value = value;
  }
  redraw((name) => before[name] !== view[name]);
}

function change(parts) {
  const before = view;
  enter({ ...view, page: "", ...parts });
  if (JSON.stringify(before) === JSON.stringify(view)) return;
  // Typing a search is one step.
  record(parts.search && before.search ? "replaceState" : "pushState");
}

function scrollToSection(section) {
  const heading = document.querySelector(`#${section} h2`);
  heading.focus({ preventScroll: true });
  heading.scrollIntoView();
}

// A jump is a step too, so that Back returns to where the reader was.
function goTo(section, parts = {}) {
  record("pushState");
  enter({ ...view, ...parts });
  record("replaceState");
  scrollToSection(section);
}

// The list's own filters would hide some of the kernels that were chosen.
const choosing = (only) => ({ only, verdict: "", verify: "", search: "", page: "" });

function listButton(only, count) {
  const text = count === 1 ? "List its kernel" : `List its ${number(count)} kernels`;
  return count > 0 && button(text, () => goTo("kernels", choosing(only)), { class: "link" });
}

const inView = (some) => some.filter((kernel) => KEY_FILTERS.every((name) => passes(name, kernel[name])));

function menu(name, label, values) {
  const options = values.map((value) => make("option", { value }, value));
  return make("label", {}, label, make("select", { name }, make("option", { value: "" }, "all"), options));
}

function startView(onChange) {
  for (const form of document.forms) {
    form.addEventListener("submit", (event) => event.preventDefault());
    form.addEventListener("input", ({ target: { name, value } }) => {
      // A tile is still there under another target or key. Other choices may not be.
      const keepsChoice = !KEY_FILTERS.includes(name) || (name !== "table" && view.only?.startsWith("tile:"));
      change({ [name]: value, ...(keepsChoice ? {} : { only: "" }) });
    });
  }
  const inAddress = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  addEventListener("popstate", () => enter(inAddress()));
  redraw = () => onChange(() => true);
  enter(inAddress());
  redraw = onChange;
}
