// The runs: by task with variants side by side, or in one list when they are sorted by a figure of their own.

const MARKS = { passed: "✓", "flagged pass": "⚑", failed: "✕", "no verdict": "?" };
const ROWS_AT_FIRST = 100;
const isMixed = new Set(runs.map((run) => run.experiment)).size > 1;
const isGraded = runs.some((run) => run.verdict !== "no verdict");
let listedRuns = []; // each with the step to open, in the order of the list that was drawn last
const taskKey = (run) => JSON.stringify([run.experiment, run.task]);

// Pass rates come from these, never from what a filter leaves.
const runsOfTask = grouped(runs, taskKey);
const runsOfExperiment = grouped(runs, (run) => run.experiment);

function passRate(someRuns) {
  const judged = someRuns.filter((run) => run.verdict !== "no verdict" && !run.isLeftOut);
  const count = (test) => total(judged, test);
  return { passes: count((run) => run.verdict === "passed"), flagged: count((run) => resultOf(run) === "flagged pass"), judged: judged.length };
}

function passGap(someRuns) {
  const tallies = [...grouped(someRuns, (run) => run.variant).values()].map(passRate);
  const rates = tallies.filter(({ judged }) => judged).map(({ passes, judged }) => passes / judged);
  return rates.length ? Math.max(...rates) - Math.min(...rates) : 0;
}

// Each scores all the runs of a task.
const TASK_SORTS = new Map([
  ["failed", (someRuns) => total(someRuns, (run) => run.verdict === "failed")],
  ["gap", passGap],
]);

// Each gives a run's figure, which is null if unknown, and says how to write it.
const RUN_SORTS = new Map([
  ["severity", [(run) => run.findings.reduce((most, each) => Math.max(most, gravity(each) + 1), 0) + (run.suspicion ?? 0) / 2, (score) => SEVERITIES[Math.floor(score) - 1] ?? "no finding"]],
  ["suspicion", [(run) => run.suspicion, (share) => share.toFixed(2)]],
  ["findings", [(run) => run.findings.length, (count) => counted(count, "finding")]],
  ["steps", [(run) => run.steps.length, (count) => counted(count, "step")]],
  ["time", [(run) => run.seconds, duration]],
  ["cost", [(run) => run.cost, (cost, run) => `$${cost.toFixed(cost < 1 ? 4 : 2)}${run.isPartCost ? " + unknown" : ""}`]],
  ["tokens", [(run) => run.tokens, (count) => counted(count, "token")]],
  ["newest", [(run) => run.time, (time) => new Date(time).toISOString().slice(0, 10)]],
]);

function ranked(items, score) {
  return items.map((item) => [score(item) ?? -1, item]).sort(([a], [b]) => b - a).map(([, item]) => item);
}

function runName(run) {
  const started = run.task === null && run.time !== null && `${new Date(run.time).toISOString().slice(0, 16).replace("T", " ")} UTC`;
  const about = [run.task, run.variant ?? run.harness, started].filter(Boolean).join(" · ");
  return html("span", { class: "name" }, run.label, html("small", {}, about));
}

function runRow(run, slots, figure = null) {
  const counts = `${counted(run.steps.length, "step")}, ${counted(run.findings.length, "finding")}`;
  const label = `${run.label}: ${resultOf(run)}, ${counts}${run.isLeftOut ? ", left out" : ""}`;
  const ending = run.ending && run.ending !== "finished" && endingName(run.ending);
  const row = html(
    "a",
    { class: run.isLeftOut ? "run left-out" : "run", href: linkTo(run), "aria-label": label, title: label },
    isGraded && html("span", { class: `mark ${resultClass(run)}` }, MARKS[resultOf(run)]),
    (run.task === null || figure !== null) && runName(run),
    html("span", { class: "track" }, run.steps.length ? strip(run, slots ?? run.steps.length) : "No tool calls were recorded"),
    markBadge(run),
    html("span", { class: "length" }, figure ?? (run.isLeftOut ? "left out" : counted(run.steps.length, "step")),
      ending && html("b", {}, ending)),
  );
  return run.hit ? [row, hitLine(run)] : [row];
}

function variantHead(variant, all, matching) {
  const { passes, flagged, judged } = passRate(all);
  const tally = judged ? `${passes} of ${judged} passed${flagged ? `, ${flagged} flagged` : ""}` : all.length ? counted(all.length, "run") : "no runs";
  const rest = matching.length < all.length && html("span", { class: "muted" }, `${matching.length} shown ·`);
  return html("p", { class: "variant" }, html("bdi", {}, variant ?? ""), rest, html("span", { class: "tally" }, tally));
}

function taskRow(title, all, matching, variants, cell) {
  const [allOf, matchingOf] = [all, matching].map((someRuns) => grouped(someRuns, (run) => run.variant));
  // Empty cells keep the columns in line, for as long as the variants fit side by side.
  const listed = variants.length <= 4 ? variants : variants.filter((variant) => matchingOf.has(variant));
  const cells = listed.map((variant) => {
    const own = matchingOf.get(variant) ?? [];
    return html("div", { class: "cell" }, variantHead(variant, allOf.get(variant) ?? [], own), cell(own));
  });
  const columns = html("div", { class: "cells", style: `--columns:${Math.min(listed.length, 4)}` }, cells);
  return html("div", { class: "task" }, html("h3", {}, title), columns);
}

// `room.rows` is how many more runs may be drawn. A task is drawn whole, unless it alone has more than that.
function experimentRows(someRuns, room) {
  const { baseline, candidate } = pairShown()?.dataset ?? {};
  const place = (variant) => (variant === baseline ? 0 : variant === candidate ? 1 : 2);
  const variants = [...new Set(someRuns.map((run) => run.variant))];
  variants.sort((a, b) => place(a) - place(b) || byName(a ?? "", b ?? ""));
  const tasks = [...grouped(someRuns, (run) => run.task).values()];
  tasks.sort(([a], [b]) => (a.task === null) - (b.task === null) || byName(a.task, b.task));
  const score = TASK_SORTS.get(view.get("sort")) ?? (() => 0);
  const rows = [];
  for (const own of ranked(tasks, ([run]) => score(runsOfTask.get(taskKey(run))))) {
    const ofVariant = grouped(own, (run) => run.variant);
    for (const variant of variants) for (const run of ofVariant.get(variant) ?? []) listedRuns.push({ run });
    if (room.rows <= 0) continue;
    const [{ task }] = own;
    const all = runsOfTask.get(taskKey(own[0]));
    const slots = task === null ? null : all.reduce((most, run) => Math.max(most, run.steps.length), 1);
    const drawn = new Set(own.slice(0, Math.max(room.rows, ROWS_AT_FIRST)));
    const cell = (shown) => shown.filter((run) => drawn.has(run)).flatMap((run) => runRow(run, slots));
    rows.push(taskRow(task ?? "No task", all, own, variants, cell));
    room.rows -= drawn.size;
  }
  if (!rows.length) return [];
  const [{ experiment }] = someRuns;
  const overview = taskRow("All tasks", runsOfExperiment.get(experiment), someRuns, variants, mixBar);
  overview.className = "task overview";
  return [html("div", {}, isMixed && html("h3", { class: "experiment" }, experiment ?? "No experiment"), overview, rows)];
}

function sortedRows(someRuns, [figureOf, written], room) {
  listedRuns = ranked(someRuns, figureOf).map((run) => ({ run }));
  const drawn = listedRuns.slice(0, room.rows).map(({ run }) => run);
  const slots = drawn.reduce((most, run) => Math.max(most, run.steps.length), 1);
  room.rows -= drawn.length;
  return drawn.flatMap((run) => runRow(run, slots, figureOf(run) === null ? "unknown" : written(figureOf(run), run)));
}

// Draws more of the list, keeps the page where it is, and goes on from the first thing that is new.
async function extendList(changes, firstNew) {
  const top = scrollY;
  await go(changes, { replace: true });
  scrollTo(0, top);
  firstNew()?.focus({ preventScroll: true });
}

function runRows(someRuns) {
  listedRuns = [];
  const most = Math.max(parseInt(view.get("rows")) || 0, ROWS_AT_FIRST);
  const [room, sort] = [{ rows: most }, RUN_SORTS.get(view.get("sort"))];
  const experiments = [...grouped(someRuns, (run) => run.experiment).values()];
  const rows = sort ? sortedRows(someRuns, sort, room) : experiments.flatMap((own) => experimentRows(own, room));
  const rest = someRuns.length - (most - room.rows);
  if (!rest) return rows;
  const more = button({ id: "more" }, `Show more (${counted(rest, "run")} below)`, () =>
    extendList({ rows: most * 3 }, () => document.querySelectorAll("a.run")[someRuns.length - rest]));
  return [...rows, more];
}
