// Draws the view that the address names.

const tabs = ["review", "summary", "trend", "runs", "findings"].filter(byId);
const tabShown = () => (tabs.includes(view.get("tab")) ? view.get("tab") : tabs[0]);
const pairOptions = () => [...(byId("pair")?.options ?? [])];
const pairShown = () => pairOptions().find((option) => option.value === view.get("pair")) ?? pairOptions()[0];
let tabDrawn = null;
let viewDrawn = null;
let summaryAsOf = null;

// The server escapes this HTML with the templates that write it into a report.
async function loadSummary() {
  if (summaryAsOf === markChanges) return;
  const asOf = markChanges;
  byId("summary").replaceChildren(html("p", { class: "card muted" }, "Working out the figures, with the latest marks…"));
  byId("summary").innerHTML = await ask("summary");
  if (!byId("summary").firstElementChild) byId("summary").append(html("p", { class: "card" }, "There is nothing to compare: these runs have no two variants."));
  summaryAsOf = asOf;
}

async function drawSummary() {
  if (isServed) await loadSummary();
  if (byId("pair")) byId("pair").value = pairShown().value;
  document.querySelectorAll(".pair").forEach((node, place) => (node.hidden = place !== byId("pair").selectedIndex));
  for (const link of document.querySelectorAll(":is(.board, .digest, .pair:not([hidden])) a[data-view]")) {
    const wanted = JSON.parse(link.dataset.view);
    const isHeld = (id, source) => id === undefined || runNamed(id, source);
    if (isHeld(wanted.run, wanted.source) && isHeld(wanted.versus, wanted.versusSource)) link.href = addressWith({ ...NO_PANE, ...NO_FILTERS, ...wanted });
    else link.removeAttribute("href");
  }
  listedRuns = runs.map((run) => ({ run }));
}

async function drawList(tab) {
  drawFilters();
  const asked = viewDrawn, shown = await chosenRuns();
  if (asked !== viewDrawn) return;
  const only = POOLED.includes(view.get("finding")) ? null : view.get("finding");
  if (tab === "runs") byId("groups").replaceChildren(...runRows(shown));
  else byId("finding-list").replaceChildren(...findingGroups(shown, only));
  byId("count").textContent = `Showing ${number(shown.length)} of ${counted(runs.length, "run")}.`;
}

async function drawTab() {
  const tab = tabShown();
  for (const each of tabs) {
    byId(each).hidden = each !== tab;
    const link = byId(`to-${each}`);
    link.href = addressWith({ ...NO_PANE, tab: each });
    link.setAttribute("aria-current", each === tab ? "page" : "false");
  }
  byId("controls").hidden = tab !== "runs" && tab !== "findings";
  byId("sort").hidden = tab !== "runs";
  if (tabDrawn !== null && tab !== tabDrawn) scrollTo(0, 0);
  tabDrawn = tab;
  if (tab === "review") drawQueue();
  else if (tab === "summary") await drawSummary();
  else if (tab === "trend") byId("trend").replaceChildren(...trendView(trend).flat(Infinity).filter(Boolean));
  else await drawList(tab);
}

function showTrouble(words) {
  byId("trouble").hidden = !words;
  byId("trouble").textContent = words;
}

// What lies behind a pane is left alone while panes come and go, so it keeps its place and its focus.
// Marks reach a list when the pane closes, and the queue at once.
let marksDrawn = 0;
async function draw() {
  const behind = addressWith(NO_PANE), takesMarks = marksDrawn !== markChanges && (!view.has("run") || tabShown() === "review");
  if (behind !== viewDrawn || takesMarks) {
    [viewDrawn, marksDrawn] = [behind, markChanges];
    showTrouble("");
    await drawTab().catch((error) => {
      viewDrawn = null;
      showTrouble(`This could not be shown: ${error.message}`);
      if (!isServed) throw error;
    });
  }
  await drawPane();
}

byId("summary")?.addEventListener("change", ({ target }) => go({ pair: target.value }));

const { style } = document.documentElement;
style.colorScheme = kept("theme") ?? "";
byId("theme").addEventListener("click", () => {
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = kept("theme", isDark ? "light" : "dark");
});

document.addEventListener("mousemove", (event) => {
  const step = stepAt(event);
  if (!step) return;
  const [, tool = "", input = ""] = step.run.sections ? textOf(step.run).steps[step.idx] : [];
  step.node.title = `step ${step.idx}, ${activityOf[step.run.steps[step.idx]]}: ${input.slice(0, 200) || tool}`;
});

document.addEventListener("click", (event) => {
  const step = stepAt(event);
  if (!step || event.defaultPrevented) return;
  event.preventDefault();
  location.hash = linkTo(step.run, step.idx);
});

byId("legend").append(...legend());
watchFilters();
watchPane();
watchLinks();
if (isServed) loadReview().then(followAddress, ({ message }) => showTrouble(`The review could not be loaded: ${message}`));
else followAddress();
