// The controls.

const ANY_FINDING = "Any finding";

// A filter with nothing to choose between is hidden.
function offer(id, values, least = 2) {
  const distinct = [...new Set(values)].filter((value) => value !== null).sort(byName);
  filled(byId(id), {}, distinct.map((value) => html("option", { value }, value)));
  byId(id).hidden = new Set(values).size < least;
}

function searchFor(words) {
  if (!words) return () => true;
  const pattern = (text) => new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "i");
  const plain = pattern(words);
  // Steps are searched as the JSON that holds them, so the words are spelled as JSON too.
  const stored = pattern(JSON.stringify(words).slice(1, -1).replaceAll("<", "\\u003c"));
  return (run) =>
    [run.id, run.task, run.variant, ...run.findings.map(({ name }) => name)].some((text) => plain.test(text ?? "")) ||
    stored.test(rawText(run));
}

function render() {
  const finding = byId("finding").value;
  const filters = ["experiment", "variant", "verdict"].filter((id) => byId(id).value);
  const wanted = filters.map((id) => [id, byId(id).value]);
  const shown = runs
    .filter((run) => wanted.every(([field, value]) => run[field] === value))
    .filter((run) => !finding || run.findings.some(({ name }) => finding === name || finding === ANY_FINDING))
    .filter(searchFor(byId("search").value.trim()));
  const leading = JSON.parse(byId("pair")?.selectedOptions[0].dataset.variants ?? "[]");
  const experiments = [...grouped(shown, (run) => run.experiment).values()];
  const score = SCORES[byId("sort").value];
  byId("groups").replaceChildren(...experiments.map((someRuns) => experimentRows(someRuns, score, leading)));
  byId("finding-list").replaceChildren(...findingGroups(shown, finding === ANY_FINDING ? "" : finding));
  byId("count").textContent = `Showing ${shown.length.toLocaleString("en")} of ${counted(runs.length, "run")}.`;
}

function showPair() {
  document.querySelectorAll(".pair").forEach((pair, place) => (pair.hidden = place !== byId("pair").selectedIndex));
  render();
}

for (const id of ["experiment", "variant", "verdict"]) offer(id, runs.map((run) => run[id]));
offer("finding", [ANY_FINDING], 1);
offer("finding", runs.flatMap((run) => run.findings.map(({ name }) => name)), 1);
byId("legend").append(...legend());

let typing;
byId("controls").addEventListener("input", ({ target }) => {
  clearTimeout(typing);
  if (target.id === "search") typing = setTimeout(render, 150);
  else render();
});
byId("pair")?.addEventListener("input", showPair);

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
  if (event.target === dialog) dialog.close(); // the backdrop
  const step = stepAt(event);
  if (!step) return;
  event.preventDefault();
  location.hash = linkTo(step.run, step.idx);
});

dialog.addEventListener("close", () => {
  if (!dialog.open && location.hash.startsWith("#run=")) history.replaceState(null, "", "#");
});
addEventListener("hashchange", followAddress);

showPair();
followAddress();
