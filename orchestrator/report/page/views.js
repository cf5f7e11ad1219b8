// Show the view that the address names, keep the reader's place for Back, and unfold all for printing.

const VIEWS = new Map([["tasks", showGrid], ["trials", showList], ["trial", showTrial]]);
const title = document.title;
const places = new Map();
let shownAddress = location.hash;
let unfolded = [];

function draw() {
  const { view, values } = currentAddress();
  const name = VIEWS.has(view) ? view : "overview";
  for (const each of document.querySelectorAll(".view")) each.hidden = each.id !== `${name}-view`;
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  document.body.classList.toggle("broad", name === "tasks" && index.pairs.length > 8);
  VIEWS.get(name)?.(values);
  const heading = document.querySelector(`#${name}-view h1`);
  document.title = name === "overview" ? title : `${heading.textContent} · ${title}`;
  shownAddress = location.hash;
  return heading;
}

// Change some values of the address, and stay in the view.
function change(changed, replace = false) {
  const { view, values } = currentAddress();
  history[replace ? "replaceState" : "pushState"](null, "", address(view, { ...values, ...changed }));
  draw();
}

document.addEventListener("click", ({ target }) => {
  const link = target.closest("a");
  if (!link) return;
  places.set(shownAddress, { top: scrollY, href: link.getAttribute("href"), inNav: Boolean(link.closest("nav")) });
  places.delete(link.hash);
});
document.addEventListener("submit", (event) => event.preventDefault());

addEventListener("hashchange", () => {
  const heading = draw();
  const place = places.get(location.hash);
  const section = document.getElementById(currentAddress().view);
  const followed = place && !place.inNav && heading.parentElement.querySelector(`a[href="${CSS.escape(place.href)}"]`);
  if (section && !place) return section.scrollIntoView();
  scrollTo(0, place?.top ?? 0);
  (followed || heading).focus({ preventScroll: !followed });
});

addEventListener("beforeprint", () => {
  if (!listView.hidden) showList(currentAddress().values, true);
  if (!document.getElementById("overview-view").hidden) {
    showGrid();
    document.getElementById("tasks-view").hidden = false;
  }
  unfolded.push(...document.querySelectorAll("details:not([open])"));
  for (const details of unfolded) details.open = true;
});
addEventListener("afterprint", () => {
  for (const details of unfolded) details.open = false;
  unfolded = [];
  if (trialView.hidden) draw();
});

draw();
