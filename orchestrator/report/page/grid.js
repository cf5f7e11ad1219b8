// The grid of tasks and pairs, with a mark for each trial.

const grid = document.querySelector(".grid");
const MOST_MARKS = 5;

function gridCell(ofCell) {
  if (!ofCell) return element("td");
  const counts = statusOrder
    .map((status) => [status, ofCell.filter((trial) => trial.status === status).length])
    .filter(([, count]) => count);
  const marks = ofCell.length <= MOST_MARKS
    ? ofCell.map((trial) => mark(trial.status))
    : counts.map(([status, count]) => element("span", {}, mark(status), String(count)));
  const opened = ofCell.find((trial) => FAILED.includes(trial.status))
    ?? ofCell.find((trial) => trial.status !== "passed") ?? ofCell[0];
  const label = counts.map(([status, count]) => `${index.outcomes[status].name}: ${count}`).join(", ");
  const attributes = { href: address("trial", { id: opened.id }), title: label, "aria-label": label, tabindex: -1 };
  return element("td", {}, element("a", attributes, marks));
}

function showGrid() {
  if (grid.rows.length) return;
  const cells = tasks.map(() => []);
  for (const trial of trials) (cells[taskOrder.get(trial.task)][pairOrder.get(trial.pair)] ??= []).push(trial);
  const heading = (scope, text) => element("th", { scope }, element("span", {}, text));
  const row = (task, place) =>
    element("tr", {}, heading("row", task), index.pairs.map((_, column) => gridCell(cells[place][column])));
  grid.classList.toggle("wide", index.pairs.length > 8);
  grid.append(
    element("thead", {}, element("tr", {}, heading("col", "task"), index.pairs.map(([, name]) => heading("col", name)))),
    element("tbody", {}, tasks.map(row)));
  grid.querySelector("a")?.setAttribute("tabindex", 0);
}

// The grid is one stop for the Tab key, and the arrow keys move within it.
grid.addEventListener("focusin", ({ target }) => {
  grid.querySelector("[tabindex='0']").tabIndex = -1;
  target.tabIndex = 0;
  // Focus alone leaves a cell where it is, even if that is under a header.
  const corner = grid.rows[0].cells[0];
  grid.parentElement.style.scrollPadding = `${corner.offsetHeight}px 0 0 ${corner.offsetWidth}px`;
  if (target.matches(":focus-visible")) target.scrollIntoView({ block: "nearest", inline: "nearest" });
});
grid.addEventListener("keydown", (event) => {
  const step = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] }[event.key];
  if (!step || event.altKey || event.metaKey) return;
  event.preventDefault();
  let cell = event.target.closest("td");
  do cell = grid.rows[cell.parentElement.rowIndex + step[0]]?.cells[cell.cellIndex + step[1]];
  while (cell && !cell.querySelector("a"));
  cell?.querySelector("a").focus({ preventScroll: true });
});
