// The filters. They are kept in the address, so that a view can be linked to.

const form = document.getElementById("filters");
let chosen = {}; // by filter: the values that pass

// A thing passes a filter that does not apply to it.
const passes = (name, value) => !chosen[name] || value == null || chosen[name].includes(value);
const passesAll = (thing) => Object.entries(thing).every(([name, value]) => passes(name, value));

function menu(name, label, values) {
  const options = values.map((value) => make("option", { value }, value));
  return make("label", {}, label, make("select", { name }, make("option", { value: "" }, "all"), options));
}

function choose(filters) {
  for (const control of form.querySelectorAll("[name]")) {
    const value = filters[control.name] ?? "";
    // Several targets at once, or a value of an older report, need an option of their own.
    if (control.options && ![...control.options].some((option) => option.value === value)) {
      control.append(make("option", { value }, value));
    }
    control.value = value;
  }
  form.dispatchEvent(new Event("input"));
}

function startFilters(menus, redraw) {
  const search = make("input", { name: "search", type: "search", placeholder: "name, id, file or rule ( / )" });
  form.append(
    ...menus.map((each) => menu(...each)),
    make("label", { class: "wide" }, "Search kernels", search),
    make("button", { type: "button", onclick: () => choose({}) }, "Clear"),
  );
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", () => {
    const given = [...new FormData(form)].filter(([, value]) => value.trim());
    const before = chosen;
    chosen = Object.fromEntries(
      given.map(([name, value]) => [name, name === "search" ? value.toLowerCase().match(/\S+/g) : value.split(", ")]),
    );
    redraw((name) => String(before[name]) !== String(chosen[name]));
    try {
      history.replaceState(null, "", `#${new URLSearchParams(given)}`);
    } catch {
      // A sandboxed frame has no address of its own.
    }
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === search || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    search.focus();
  });
  const followAddress = () => choose(Object.fromEntries(new URLSearchParams(location.hash.slice(1))));
  addEventListener("hashchange", followAddress);
  followAddress();
}
