// The list of trials: filters, search and sorting.

const listView = document.getElementById("trials-view");
const filters = listView.querySelector("form");
const ROWS = 50;
const statusOrder = Object.keys(index.outcomes);
const FILTERS = {
  pair: (pair) => pairNames.get(pair),
  task: String,
  library: String,
  status: (status) => index.outcomes[status]?.name,
  cause: (cause) => index.causes[cause],
  read: String,
};
const SORT_KEYS = new Map(Object.entries({
  task: (trial) => taskOrder.get(trial.task),
  pair: (trial) => pairNames.get(trial.pair),
  status: (trial) => statusOrder.indexOf(trial.status),
  why: (trial) => trial.why,
  tokens: (trial) => trial.tokens?.[0],
  cost: (trial) => trial.cost?.[0],
  time: (trial) => trial.time?.[0],
}));

function fillFilters() {
  for (const [key, name] of Object.entries(FILTERS)) {
    const values = [...new Set(trials.flatMap((trial) => trial[key] ?? []))];
    const options = values.map((value) => new Option(name(value), value)).sort((a, b) => byText(a.text, b.text));
    filters.elements[key].append(new Option("All", ""), ...options);
  }
}

function searchText(trial) {
  const { id, pair, library, status, cause, why, read, misused } = trial;
  const parts = [id, pairNames.get(pair), library, index.outcomes[status].name, index.causes[cause], why, read, misused];
  return (trial.searchText ??= parts.flat().join("\n").toLowerCase());
}

function matching(values) {
  const keys = [...Object.keys(FILTERS), "fix", "error"].filter((key) => values[key]);
  const words = (values.q ?? "").toLowerCase().split(/\s+/).filter(Boolean);
  const has = (trial, key) => [trial[key] ?? []].flat().some((value) => String(value) === values[key]);
  return trials.filter((trial) =>
    keys.every((key) => has(trial, key)) && words.every((word) => searchText(trial).includes(word)));
}

// What was not measured comes last in either direction.
function sorted(found, sort) {
  const key = SORT_KEYS.get(sort.replace(/^-/, ""));
  if (!key) return found;
  const sign = sort.startsWith("-") ? -1 : 1;
  const order = (a, b) => (a === b ? 0 : typeof a === "string" ? byText(a, b) : a - b);
  const known = found.filter((trial) => key(trial) !== undefined).sort((a, b) => sign * order(key(a), key(b)));
  return [...known, ...found.filter((trial) => key(trial) === undefined)];
}

function listRow(trial) {
  const figure = (key) => element("td", { class: "figure", "data-name": key }, trial[key]?.[1] ?? "–");
  const cause = trial.status === "wrong" && trial.cause !== "unknown" && index.causes[trial.cause];
  return element("tr", {},
    element("th", { scope: "row" }, element("a", { href: address("trial", { id: trial.id }) }, `${trial.task} #${trial.rep}`)),
    element("td", {}, pairNames.get(trial.pair)),
    element("td", {}, mark(trial.status), ` ${index.outcomes[trial.status].name}`),
    element("td", { class: "why" }, trial.why, cause && element("small", {}, `Cause: ${cause}`)),
    ["tokens", "cost", "time"].map(figure));
}

function showList(values, whole = false) {
  if (!filters.elements.pair.length) fillFilters();
  for (const control of filters.elements) {
    const value = values[control.name] ?? "";
    // An address from another run can name what this one lacks.
    if (control.options && ![...control.options].some((option) => option.value === value)) control.add(new Option(value));
    if (control.value !== value) control.value = value;
  }
  const sort = values.sort ?? "task";
  for (const heading of listView.querySelectorAll("[data-sort]")) {
    heading.ariaSort = { [heading.dataset.sort]: "ascending", [`-${heading.dataset.sort}`]: "descending" }[sort] ?? null;
  }
  const found = sorted(matching(values), sort);
  const shown = whole ? found : found.slice(0, Math.max(Number(values.rows) || 0, ROWS));
  listView.querySelector("tbody").replaceChildren(...shown.map(listRow));
  listView.querySelector("[role=status]").textContent = [
    `${found.length.toLocaleString("en")} of ${counted(trials.length, "trial")}`,
    values.fix && `, which point at ${index.fixes[values.fix - 1] ?? "no page of this run"}`,
    values.error && ", which had the same error",
    shown.length < found.length ? `. The first ${shown.length} are shown.` : ".",
  ].filter(Boolean).join("");
  listView.querySelector(".found a").hidden = found.length === trials.length;
  document.getElementById("more").hidden = shown.length === found.length;
}

filters.addEventListener("input", ({ target }) => {
  // A search is one step for Back, however many letters it has.
  const replace = target.name === "q" && Boolean(currentAddress().values.q);
  change({ [target.name]: target.value, rows: "" }, replace);
});
listView.querySelector("thead").addEventListener("click", ({ target }) => {
  const heading = target.closest("[data-sort]");
  if (heading) change({ sort: (heading.ariaSort === "ascending" ? "-" : "") + heading.dataset.sort, rows: "" });
});
document.getElementById("more").addEventListener("click", () => {
  const { rows } = listView.querySelector("tbody");
  const count = rows.length;
  change({ rows: count + 4 * ROWS }, true);
  rows[count].querySelector("a").focus();
});
