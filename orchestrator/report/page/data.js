"use strict";
// The run's data, the page's address, and the making of elements. Recorded text only ever becomes text nodes.

const index = JSON.parse(document.getElementById("index").textContent);
const pairNames = new Map(index.pairs);
const pairOrder = new Map(index.pairs.map(([pair], place) => [pair, place]));
const byText = new Intl.Collator("en", { numeric: true }).compare;
const tasks = [...new Set(index.trials.map((trial) => trial.task))].sort(byText);
const taskOrder = new Map(tasks.map((task, place) => [task, place]));
const trials = index.trials.sort((a, b) =>
  taskOrder.get(a.task) - taskOrder.get(b.task) || pairOrder.get(a.pair) - pairOrder.get(b.pair) || a.rep - b.rep);
const trialsById = new Map(trials.map((trial) => [trial.id, trial]));
const FAILED = ["wrong", "rebuilt", "timeout", "crash"];

function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  for (const child of children.flat()) if (child) made.append(child);
  return made;
}

function mark(status) {
  return element("span", { class: `mark ${status}`, "aria-hidden": "true" }, index.outcomes[status].mark);
}

function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

// An address is #VIEW?KEY=VALUE&..., and holds all that decides what is shown.
function address(view, values = {}) {
  const query = new URLSearchParams(Object.entries(values).filter(([, value]) => value)).toString();
  return `#${view}${query && "?"}${query.replaceAll("%2F", "/")}`;
}

function currentAddress() {
  const [, view, query] = location.hash.match(/^#?([^?]*)\??(.*)$/);
  return { view, values: Object.fromEntries(new URLSearchParams(query)) };
}

// Transcripts and code follow this script in the page, or lie in files beside it. From a file: address,
// only a script may be loaded.
const parsed = new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve));
const waiting = new Map();
const loaded = new Map();
window.receiveCell = (cell, views) => waiting.get(cell)(views);

async function loadCell(cell) {
  await parsed;
  const inline = document.getElementById(`cell-${cell}`);
  if (inline) return JSON.parse(inline.textContent);
  if (!loaded.has(cell)) {
    loaded.set(cell, new Promise((resolve) => {
      waiting.set(cell, resolve);
      const script = element("script", { src: `report_files/${cell}.js` });
      script.onerror = () => resolve(null);
      document.head.append(script);
    }));
  }
  return loaded.get(cell);
}
