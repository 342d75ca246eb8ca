// Draws the view that the address names.

const TABS = { summary: "comparison", trend: "trend", runs: "runs", findings: "findings" };
const tabs = Object.keys(TABS).filter((tab) => byId(TABS[tab]));
const pairShown = () => pairs.find((pair) => pair.key === view.get("pair")) ?? pairs[0];
let tabDrawn = null;
let viewDrawn = null;

function drawSummary() {
  byId("pair").value = pairShown().key;
  document.querySelectorAll(".pair").forEach((node, place) => (node.hidden = pairs[place] !== pairShown()));
  for (const link of document.querySelectorAll(".pair:not([hidden]) a[data-view]")) {
    link.href = addressWith({ ...NO_PANE, ...NO_FILTERS, ...JSON.parse(link.dataset.view) });
  }
}

function drawList(tab) {
  drawFilters();
  const shown = chosenRuns();
  const only = POOLED.includes(view.get("finding")) ? null : view.get("finding");
  if (tab === "runs") byId("groups").replaceChildren(...runRows(shown));
  else byId("finding-list").replaceChildren(...findingGroups(shown, only));
  byId("count").textContent = `Showing ${number(shown.length)} of ${counted(runs.length, "run")}.`;
}

function drawTab() {
  const tab = tabs.includes(view.get("tab")) ? view.get("tab") : tabs[0];
  for (const each of tabs) {
    byId(TABS[each]).hidden = each !== tab;
    const link = byId(`to-${each}`);
    link.href = addressWith({ ...NO_PANE, tab: each });
    link.setAttribute("aria-current", each === tab ? "page" : "false");
  }
  byId("controls").hidden = tab !== "runs" && tab !== "findings";
  byId("sort").hidden = tab !== "runs";
  if (tab === "summary") drawSummary();
  else if (tab === "trend") byId("trend").replaceChildren(...trendView(trend).flat(Infinity).filter(Boolean));
  else drawList(tab);
  if (tabDrawn !== null && tab !== tabDrawn) scrollTo(0, 0);
  tabDrawn = tab;
}

// What lies behind a pane is left alone while panes come and go, so it keeps its place and its focus.
function draw() {
  const behind = addressWith(NO_PANE);
  if (behind !== viewDrawn) drawTab();
  viewDrawn = behind;
  drawPane();
}

byId("pair")?.addEventListener("change", ({ target }) => go({ pair: target.value }));

byId("theme").addEventListener("click", () => {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
});

document.addEventListener("mousemove", (event) => {
  const step = stepAt(event);
  if (!step) return;
  const [, tool, input] = textOf(step.run).steps[step.idx];
  step.node.title = `step ${step.idx}, ${activityOf[step.run.steps[step.idx]]}: ${input.slice(0, 200) || tool}`;
});

document.addEventListener("click", (event) => {
  const step = stepAt(event);
  if (!step || event.defaultPrevented) return;
  event.preventDefault();
  location.hash = linkTo(step.run, step.idx);
});

byId("legend").append(...legend());
makeFilters();
watchPane();
addEventListener("hashchange", followAddress);
followAddress();
