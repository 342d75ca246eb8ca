// The runs, grouped by task with variants side by side, and their findings.

const MARKS = { passed: "✓", failed: "✕", "no verdict": "?" };
const SEVERITIES = ["high", "medium", "low", "info"];
const FINDINGS_AT_FIRST = 5;
const byName = new Intl.Collator("en", { numeric: true }).compare;
const isMixed = new Set(runs.map((run) => run.experiment)).size > 1;
const isGraded = runs.some((run) => run.verdict !== "no verdict");

function passRate(someRuns) {
  const judged = someRuns.filter((run) => run.verdict !== "no verdict" && !run.isLeftOut);
  return { passes: total(judged, (run) => run.verdict === "passed"), judged: judged.length };
}

function passGap(someRuns) {
  const tallies = [...grouped(someRuns, (run) => run.variant).values()].map(passRate);
  const rates = tallies.filter(({ judged }) => judged).map(({ passes, judged }) => passes / judged);
  return rates.length ? Math.max(...rates) - Math.min(...rates) : 0;
}

// Each scores a list of runs. Tasks, and the runs within a task, go highest first.
const SCORES = {
  name: () => 0,
  findings: (someRuns) => total(someRuns, (run) => run.findings.length),
  steps: (someRuns) => total(someRuns, (run) => run.steps.length),
  failed: (someRuns) => total(someRuns, (run) => run.verdict === "failed"),
  gap: passGap,
};

function ranked(items, score) {
  return items.map((item) => [score(item), item]).sort(([a], [b]) => b - a).map(([, item]) => item);
}

function runName(run) {
  const { harness, started } = Object.fromEntries(run.facts);
  return html("span", { class: "name" }, run.label, html("small", {}, [harness, started].filter(Boolean).join(" · ")));
}

function runRow(run, slots) {
  const counts = `${counted(run.steps.length, "step")}, ${counted(run.findings.length, "finding")}`;
  const label = `${run.label}: ${run.verdict}, ${counts}${run.isLeftOut ? ", left out" : ""}`;
  return html(
    "a",
    { class: run.isLeftOut ? "run left-out" : "run", href: linkTo(run), "aria-label": label, title: label },
    isGraded && html("span", { class: `mark ${run.verdict.replace(" ", "-")}` }, MARKS[run.verdict]),
    run.task === null && runName(run),
    html("span", { class: "track" }, strip(run, slots ?? Math.max(run.steps.length, 1))),
    html("span", { class: "length" }, run.isLeftOut ? "left out" : String(run.steps.length)),
  );
}

function variantHead(variant, someRuns) {
  const { passes, judged } = passRate(someRuns);
  const tally = judged ? `${passes} of ${judged} passed` : someRuns.length ? counted(someRuns.length, "run") : "no runs";
  return html("p", { class: "variant" }, html("bdi", {}, variant ?? ""), html("span", { class: "muted" }, tally));
}

function taskRow(title, someRuns, variants, cell) {
  const byVariant = grouped(someRuns, (run) => run.variant);
  // Empty cells keep the columns in line, for as long as the variants fit side by side.
  const listed = variants.length <= 4 ? variants : variants.filter((variant) => byVariant.has(variant));
  const cells = listed.map((variant) => {
    const own = byVariant.get(variant) ?? [];
    return html("div", { class: "cell" }, variantHead(variant, own), cell(own));
  });
  const columns = html("div", { class: "cells", style: `--columns:${Math.min(listed.length, 4)}` }, cells);
  return html("div", { class: "task" }, html("h3", {}, title), columns);
}

function experimentRows(someRuns, score, leading) {
  const variants = [...new Set(someRuns.map((run) => run.variant))];
  const place = (variant) => (leading.includes(variant) ? leading.indexOf(variant) : leading.length);
  variants.sort((a, b) => place(a) - place(b) || byName(a ?? "", b ?? ""));
  const tasks = [...grouped(someRuns, (run) => run.task)];
  tasks.sort(([a], [b]) => (a === null) - (b === null) || byName(a, b));
  const rows = ranked(tasks, ([, own]) => score(own)).map(([task, own]) => {
    const slots = task === null ? null : own.reduce((most, run) => Math.max(most, run.steps.length), 1);
    const cell = (shown) => ranked(shown, (run) => score([run])).map((run) => runRow(run, slots));
    return taskRow(task ?? "No task", own, variants, cell);
  });
  const overview = taskRow("All steps", someRuns, variants, mixBar);
  overview.className = "task overview";
  const heading = isMixed && html("h3", { class: "experiment" }, someRuns[0].experiment ?? "No experiment");
  return html("div", {}, heading, overview, rows);
}

function findingGroup(hits) {
  const line = ({ run, idx, evidence }) => {
    const where = [run.task ?? run.label, run.variant, idx !== null && `step ${idx}`].filter(Boolean).join(" · ");
    return html("li", {}, html("a", { href: linkTo(run, idx), title: run.label }, where), html("span", {}, evidence));
  };
  const list = html("ul", {}, hits.slice(0, FINDINGS_AT_FIRST).map(line));
  const more = html("button", { type: "button" }, `Show all ${hits.length.toLocaleString("en")}`);
  more.addEventListener("click", () => {
    filled(list, {}, hits.slice(FINDINGS_AT_FIRST).map(line));
    list.children[FINDINGS_AT_FIRST].firstChild.focus();
    more.remove();
  });
  const spread = `${counted(hits.length, "time")} in ${counted(new Set(hits.map((hit) => hit.run)).size, "run")}`;
  const head = findingLine(hits[0], html("span", { class: "muted" }, spread));
  return html("div", { class: "hits" }, head, list, hits.length > FINDINGS_AT_FIRST && more);
}

function findingGroups(someRuns, only) {
  const hits = someRuns.flatMap((run) => run.findings.map((finding) => ({ ...finding, run })));
  const groups = [...grouped(hits, (hit) => hit.name).values()].filter(([hit]) => !only || hit.name === only);
  groups.sort(([a], [b]) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) || byName(a.name, b.name));
  return groups.length ? groups.map(findingGroup) : [html("p", {}, "None.")];
}
