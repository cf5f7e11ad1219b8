// One trial, or two side by side with their differences marked.

const trialView = document.getElementById("trial-view");
const choices = trialView.querySelector("form");
const trialParts = document.getElementById("trial-parts");
let drawing = 0;

function trialName(trial) {
  return `${pairNames.get(trial.pair)} #${trial.rep}`;
}

function differs(text = "differs") {
  return element("span", { class: "differs" }, text);
}

// Each line with its number in the whole text. The gap in a shortened text has none.
function linesOf({ text, gap, tail, tailLine }) {
  const numbered = (part, first) => part.replace(/\n$/, "").split("\n").map((text, n) => ({ text, number: first + n }));
  return gap ? [...numbered(text, 1), { text: gap }, ...numbered(tail, tailLine)] : numbered(text, 1);
}

// The places in `a` of a longest common subsequence of lines. Very long texts are compared as sets.
function sharedLines(a, b) {
  if (a.length * b.length > 9e6) {
    const others = new Set(b);
    return new Set([...a.keys()].filter((place) => others.has(a[place])));
  }
  const longest = Array.from({ length: a.length + 1 }, () => new Uint16Array(b.length + 1));
  for (let i = a.length - 1; i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--) {
      longest[i][j] = a[i] === b[j] ? longest[i + 1][j + 1] + 1 : Math.max(longest[i + 1][j], longest[i][j + 1]);
    }
  }
  const shared = new Set();
  for (let i = 0, j = 0; i < a.length && j < b.length;) {
    if (a[i] === b[j]) { shared.add(i++); j++; }
    // A tie goes by the text, so that both sides find the same subsequence.
    else if (longest[i + 1][j] - longest[i][j + 1] > 0 || (longest[i + 1][j] === longest[i][j + 1] && a[i] < b[j])) i++;
    else j++;
  }
  return shared;
}

function entryBody(shown, counterpart) {
  if (shown.kind !== "file" && shown.kind !== "diff") {
    return element("pre", {}, shown.text, shown.gap && element("span", { class: "gap" }, shown.gap), shown.tail);
  }
  const lines = linesOf(shown);
  const texts = (of) => of.map((line) => line.text);
  const shared = counterpart && sharedLines(texts(lines), texts(linesOf(counterpart)));
  return element("pre", {}, lines.map(({ text, number }, place) => {
    if (!number) return element("span", { class: "gap" }, text);
    if (shown.kind === "diff") return element("span", { class: { "+": "added", "-": "removed" }[text[0]] ?? "" }, `${text}\n`);
    return element(shared && !shared.has(place) ? "mark" : "span", { "data-line": number }, `${text}\n`);
  }));
}

function entry(shown, badge, counterpart) {
  const heading = [shown.heading, badge, shown.at && element("time", {}, shown.at)];
  if (!shown.text) return element("div", { class: `entry ${shown.kind}` }, element("p", {}, heading));
  const box = element("details", { class: `entry ${shown.kind}` }, element("summary", {}, heading), entryBody(shown, counterpart));
  box.open = !["result", "good"].includes(shown.kind) || shown.text.length < 600;
  return box;
}

// Each part takes one side and the other, which is undefined for a trial alone.
function verdict({ trial, view, lost }) {
  const cause = trial.status === "wrong" && trial.cause !== "unknown" && index.causes[trial.cause];
  const remark = {
    timeout: "This counts as a failure, but never against a page of the docs.",
    crash: "This counts as a failure, but never against a page of the docs.",
    error: "This is in no mean, and does not count against the assistant.",
  }[trial.status] ?? (cause && `Cause: ${cause}.`);
  return [
    element("div", { class: `verdict ${trial.status}` },
      element("p", { class: "status" }, mark(trial.status), ` ${index.outcomes[trial.status].name}`),
      trial.why && element("p", {}, trial.why),
      remark && element("p", { class: "aside" }, remark)),
    lost && element("p", { class: "notice" }, "The rest of this trial is in report_files/, which is not beside this page."),
    ...(view?.why ?? []).map((shown) => entry(shown)),
    element("p", { class: "facts" },
      element("code", {}, trial.id), (view?.facts ?? []).map(([name, value]) => element("span", {}, `${name}: ${value}`))),
  ];
}

function scores({ view }, other) {
  const same = (shown) => !other?.view || other.view.scores.some(({ heading }) => heading === shown.heading);
  return (view?.scores ?? []).map((shown) => entry(shown, !same(shown) && differs()));
}

function pagesRead({ trial }, other) {
  const item = (page) => element("li", {},
    element("a", { href: address("trials", { read: page }) }, page),
    other?.view && !other.trial.read?.includes(page) && differs("only here"));
  return trial.read ? [element("ul", { class: "read" }, trial.read.map(item))] : [];
}

function code({ view }, other) {
  return (view?.code ?? []).map((file) => {
    if (!other?.view) return entry(file);
    const alone = view.code.length === 1 && other.view.code.length === 1;
    const counterpart = alone ? other.view.code[0] : other.view.code.find(({ heading }) => heading === file.heading);
    if (!counterpart) return entry(file, differs("only here"));
    const same = ["text", "gap", "tail"].every((key) => file[key] === counterpart[key]);
    const remark = element("span", { class: "aside" }, file.gap ? " the same where shown" : " the same");
    return entry(file, same ? remark : differs(), counterpart);
  });
}

function transcript({ view }) {
  return (view?.transcript ?? []).map((shown) => entry(shown));
}

function part(title, content, sides) {
  const filled = sides.map((side, place) => content(side, sides[1 - place]));
  if (!filled.flat().length) return element("div");
  const pane = (side, place) => element("div", { class: "pane" },
    sides.length > 1 && element("h3", {}, trialName(side.trial)),
    filled[place].length ? filled[place] : element("p", { class: "aside" }, "None."));
  return element("section", { "aria-label": title },
    element("h2", { class: content === verdict ? "unseen" : "" }, title), element("div", { class: "panes" }, sides.map(pane)));
}

async function showTrial(values) {
  const turn = ++drawing;
  const named = [values.id, values.with].filter((id, place) => id || !place);
  const shown = named.map((id) => trialsById.get(id));
  const heading = trialView.querySelector("h1");
  choices.hidden = shown.includes(undefined);
  if (choices.hidden) {
    heading.textContent = "No such trial";
    return trialParts.replaceChildren(element("p", {}, `This run has no trial "${named[shown.indexOf(undefined)] ?? ""}".`));
  }
  const [first, second] = shown;
  heading.textContent = `${first.task}: ${second ? "two trials compared" : trialName(first)}`;
  const options = () => trials.filter((trial) => trial.task === first.task || trial === second)
    .map((trial) => new Option(`${trialName(trial)} · ${index.outcomes[trial.status].name}`, trial.id));
  choices.elements.id.replaceChildren(...options());
  choices.elements.with.replaceChildren(new Option("Nothing", ""), ...options());
  choices.elements.id.value = first.id;
  choices.elements.with.value = second?.id ?? "";
  trialParts.replaceChildren(part("Outcome", verdict, shown.map((trial) => ({ trial }))));
  const cells = await Promise.all(shown.map((trial) => loadCell(trial.cell)));
  if (turn !== drawing) return;
  const sides = shown.map((trial, place) => ({ trial, view: cells[place]?.[trial.id], lost: !cells[place] }));
  const parts = { Outcome: verdict, Scores: scores, "Pages read": pagesRead, Code: code, Transcript: transcript };
  trialParts.replaceChildren(...Object.entries(parts).map(([title, content]) => part(title, content, sides)));
}

choices.addEventListener("change", ({ target }) => change({ [target.name]: target.value }));
