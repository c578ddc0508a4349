// A table of cells that is one tab stop. Arrow keys move between the cells, and Enter or a click chooses one.

// A cell that can be chosen has a `choice`, for `view.only`. `explain` fills the readout for a cell: the one that is
// pointed at, or else the chosen one, or null. `area` holds both the grid and its readout.
function grid(label, head, lines, area, explain) {
  const table = make("table", { role: "grid", "aria-label": label }, make("thead", {}, head), make("tbody", {}, lines));
  const cells = [...table.querySelectorAll("td")];
  let [stop, chosen, explained] = [cells[0], null, undefined];
  const tell = (cell) => {
    if (cell !== explained) explain((explained = cell), cell === chosen);
  };
  const makeStop = (cell) => {
    if (cell !== stop) stop.removeAttribute("tabindex"); // On the same cell, this would take away the focus.
    stop = cell;
    cell.tabIndex = 0;
  };
  const visit = (cell) => {
    makeStop(cell);
    cell.focus({ preventScroll: true });
    tell(cell);
  };
  const choose = (cell) => cell.choice && change(cell === chosen ? { only: "" } : choosing(cell.choice));
  table.showChoice = () => {
    chosen?.removeAttribute("aria-selected");
    chosen = (view.only && cells.find((cell) => cell.choice === view.only)) || null;
    chosen?.setAttribute("aria-selected", "true");
    makeStop(chosen ?? stop);
    explained = undefined;
    tell(chosen);
  };
  // The readout stays on a chosen cell until the keyboard or a click moves on, so that its text can be read and copied.
  table.addEventListener("mousemove", ({ target }) => !chosen && target.closest("td") && tell(target.closest("td")));
  table.addEventListener("focusin", ({ target }) => tell(target));
  area.onmouseleave = () => tell(table.contains(document.activeElement) ? stop : chosen);
  table.addEventListener("focusout", ({ relatedTarget }) => table.contains(relatedTarget) || tell(chosen));
  table.addEventListener("click", ({ target }) => {
    if (!target.closest("td")) return;
    visit(target.closest("td"));
    choose(stop);
  });
  table.addEventListener("keydown", (event) => {
    const line = stop.parentElement;
    const moves = {
      ArrowLeft: stop.previousElementSibling,
      ArrowRight: stop.nextElementSibling,
      ArrowUp: line.previousElementSibling?.cells[stop.cellIndex],
      ArrowDown: line.nextElementSibling?.cells[stop.cellIndex],
      Home: line.cells[1],
      End: line.lastElementChild,
    };
    if (event.altKey) return; // Alt and an arrow is Back.
    if (event.key === "Enter" || event.key === " ") choose(stop);
    else if (event.key === "Escape" && chosen) choose(chosen);
    else if (!Object.hasOwn(moves, event.key)) return;
    else if (moves[event.key]?.tagName === "TD") {
      visit(moves[event.key]);
      stop.scrollIntoView({ block: "nearest", inline: "nearest" });
    }
    event.preventDefault();
  });
  table.showChoice();
  return make("div", { class: "scroll" }, table);
}
