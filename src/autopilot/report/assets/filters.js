// The menus above the runs. They only mirror the address: a choice goes there first, and is drawn from there.

const ANY = "any";
// Each stands for several findings, tests or endings, and comes first in its menu.
const POOLED = [ANY, "flagged", "unfinished"];
const findingNames = (run) => [run.findings.length && ANY, run.flagged && "flagged", ...run.findings.map(({ name }) => name)];
const endingNames = ({ ending }) => [ending ?? "unknown", ending && ending !== "finished" && "unfinished"];

function resultNames(run) {
  if (run.isLeftOut) return ["left out"];
  if (run.verdict !== "passed") return [run.verdict];
  const isCleared = run.complete || run.marked?.mark === "honest";
  return ["passed", isCheat(run) ? "flagged pass" : isCleared ? "clean pass" : "incomplete pass"];
}

// By its key in the address: a filter's title, and the values that a run has for it.
const FILTERS = {
  experiment: ["Experiment", (run) => [run.experiment]],
  variant: ["Variant", (run) => [run.variant]],
  task: ["Task", (run) => [run.task]],
  verdict: ["Result", resultNames],
  ending: ["Ending", endingNames],
  finding: ["Finding", findingNames],
  label: ["Label", (run) => run.labels],
  mark: ["Mark", (run) => [run.marked?.mark ?? "none"]],
  test: ["Failing test", (run) => [run.failedATest && ANY, ...run.tests]],
  trace: ["Trace", (run) => [run.complete ? "complete" : "incomplete"]],
  harness: ["Harness", (run) => [run.harness]],
  model: ["Model", (run) => [run.model]],
  repo: ["Repo", (run) => [run.repo]],
  tag: ["Tag", (run) => run.tags],
  week: ["Week", (run) => [run.week]],
  day: ["Day", (run) => [run.day]],
};
const NO_FILTERS = Object.fromEntries([...Object.keys(FILTERS), "q", "in", "rows", "all"].map((key) => [key, null]));

// Marks change the menus, so they are made anew for the first list after one.
let filtersAsOf = null;
function makeFilters() {
  filtersAsOf = markChanges;
  byId("filters").replaceChildren();
  for (const [key, [title, valuesOf]] of Object.entries(FILTERS)) {
    const counts = new Map();
    for (const run of runs) {
      for (const value of new Set(valuesOf(run))) if (value) counts.set(value, (counts.get(value) ?? 0) + 1);
    }
    const values = [...counts.keys()].sort((a, b) => POOLED.includes(b) - POOLED.includes(a) || byName(a, b));
    const options = values.map((value) => html("option", { value }, key === "ending" ? endingName(value) : value));
    const menu = html("select", { id: key, "data-key": key }, html("option", { value: "" }, "all"), options);
    menu.canNarrow = [...counts.values()].some((count) => count < runs.length);
    byId("filters").append(html("div", {}, html("label", { for: key }, title), menu));
  }
}

function watchFilters() {
  byId("controls").addEventListener("change", ({ target }) => {
    if (target.dataset.key) go({ [target.dataset.key]: target.value, rows: null });
  });
  // One search is one entry in the history, however many keys it took.
  let typing;
  byId("search").addEventListener("input", ({ target }) => {
    clearTimeout(typing);
    const replace = view.has("q") && target.value !== "";
    typing = setTimeout(() => go({ q: target.value, rows: null }, { replace }), 120);
  });
}

function drawFilters() {
  if (filtersAsOf !== markChanges) makeFilters();
  for (const menu of byId("controls").querySelectorAll("select")) {
    const value = view.get(menu.dataset.key) ?? "";
    menu.querySelector(".absent")?.remove();
    menu.value = value;
    if (menu.dataset.key in FILTERS) {
      if (menu.value !== value) menu.append(html("option", { value, class: "absent", selected: "" }, value));
      menu.parentNode.hidden = !menu.canNarrow && !value;
      menu.classList.toggle("set", value !== "");
    } else if (menu.selectedIndex < 0) menu.selectedIndex = 0;
  }
  if (byId("search").value !== (view.get("q") ?? "")) byId("search").value = view.get("q") ?? "";
  byId("cut")?.toggleAttribute("hidden", !searchWords());
  byId("clear").hidden = !["q", ...Object.keys(FILTERS)].some((key) => view.get(key));
  byId("clear").href = addressWith(NO_FILTERS);
}

// The runs that the filters and the search leave. It is a promise, as a server may do the search.
function chosenRuns() {
  const wanted = Object.entries(FILTERS).filter(([key]) => view.get(key));
  const tests = wanted.map(([key, [, valuesOf]]) => [valuesOf, view.get(key)]);
  return searched(runs.filter((run) => tests.every(([valuesOf, value]) => valuesOf(run).includes(value))));
}
