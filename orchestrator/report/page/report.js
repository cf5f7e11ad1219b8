"use strict";
// Recorded text reaches the page through textContent only.

const dialog = document.querySelector("dialog");
const chosen = document.getElementById("chosen");
const other = document.getElementById("other");
const panes = [...dialog.querySelectorAll(".pane")];
const grid = document.querySelector(".grid");
const columns = grid.tHead.querySelectorAll("th").length;
const cells = JSON.parse(document.getElementById("index").textContent);
const trials = new Map(
  cells.flatMap((names, cell) => names.map(([name, state], rep) => [name, { name, state, cell, rep }])),
);
const loaded = new Map();
const waiting = new Map();
let drawing = 0;

function element(tag, className, text) {
  return Object.assign(document.createElement(tag), { className, textContent: text ?? "" });
}

// A large run keeps some cells in files beside the page. Only a script may be loaded from a file: address.
window.receiveCell = (cell, views) => waiting.get(cell)(views);

function load(cell) {
  const inline = document.getElementById(`cell-${cell}`);
  if (inline) return Promise.resolve(JSON.parse(inline.textContent));
  if (!loaded.has(cell)) {
    loaded.set(cell, new Promise((resolve) => {
      waiting.set(cell, resolve);
      const script = document.createElement("script");
      script.onerror = () => resolve(null);
      script.src = `report_files/${cell}.js`;
      document.head.append(script);
    }));
  }
  return loaded.get(cell);
}

function body({ kind, text }) {
  const block = element("pre", "");
  if (kind !== "file" && kind !== "diff") return Object.assign(block, { textContent: text });
  for (const line of text.replace(/\n$/, "").split("\n")) {
    const change = kind === "diff" ? { "+": "added", "-": "removed" }[line[0]] : "";
    block.append(element("span", change ?? "", `${line}\n`));
  }
  return block;
}

function entry(shown) {
  const box = element(shown.text ? "details" : "div", `entry ${shown.kind}`);
  const heading = element(shown.text ? "summary" : "p", "", shown.heading);
  if (shown.at) heading.append(element("time", "", shown.at));
  box.append(heading);
  if (shown.text) box.append(body(shown));
  box.open = shown.kind !== "result" || shown.text.length < 600;
  return box;
}

function content(trial, view) {
  if (!trial) return [element("p", "aside", "This trial is in report_files/, which is not beside this page.")];
  const facts = element("p", "facts");
  facts.append(element("b", `state ${trial.state}`, trial.state));
  for (const [name, value] of trial.facts) facts.append(element("span", "", `${name}: ${value}`));
  const entries = trial[view].map(entry);
  return [facts, ...(entries.length ? entries : [element("p", "aside", `This trial has no ${view}.`)])];
}

async function draw() {
  const turn = ++drawing;
  const view = dialog.querySelector("[aria-pressed=true]").dataset.view;
  const shown = [chosen.value, other.value].map((name) => trials.get(name));
  const views = await Promise.all(shown.map((trial) => trial && load(trial.cell)));
  if (turn !== drawing) return;
  panes[1].querySelector("h2").textContent = other.value;
  shown.forEach((trial, side) => {
    panes[side].hidden = !trial;
    panes[side].lastChild.replaceChildren(...(trial ? content(views[side]?.[trial.rep], view) : []));
  });
}

function open(name) {
  const start = trials.get(name).cell - (trials.get(name).cell % columns);
  const ofTask = cells.slice(start, start + columns).flat();
  const options = () => ofTask.map(([name, state]) => new Option(`${name} · ${state}`, name));
  chosen.replaceChildren(...options());
  other.replaceChildren(new Option("nothing", ""), ...options());
  chosen.value = name;
  for (const pane of panes) pane.lastChild.replaceChildren();
  dialog.showModal();
  draw();
}

// The grid is one stop for the Tab key, and the arrow keys move within it.
function enter(button) {
  grid.querySelector("[tabindex='0']")?.setAttribute("tabindex", "-1");
  button?.setAttribute("tabindex", "0");
}

grid.addEventListener("focusin", (event) => enter(event.target));
grid.addEventListener("keydown", (event) => {
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key];
  if (!step) return;
  event.preventDefault();
  let cell = Number(event.target.dataset.cell) + step;
  while (cells[cell]?.length === 0) cell += step;
  grid.querySelector(`[data-cell="${cell}"]`)?.focus();
});

document.addEventListener("click", ({ target }) => {
  const { cell, trial, view } = target.dataset;
  if (cell) open((cells[cell].find(([, state]) => state === "failed") ?? cells[cell][0])[0]);
  if (trial) open(trial);
  if (target.id === "close") dialog.close();
  if (view) {
    for (const tab of dialog.querySelectorAll("[data-view]")) tab.setAttribute("aria-pressed", tab === target);
    draw();
  }
});
dialog.addEventListener("change", draw);
enter(grid.querySelector("button"));
