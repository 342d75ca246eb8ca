// A run as a strip of steps. Height repeats what colour says, so that no two activities rest on hue alone.

const FLOOR = 18;
const HEIGHTS = { edit: 18, test: 18, reference: 18, verify: 12, build: 12, vcs: 12, lint: 12 };
const heightOf = (activity) => HEIGHTS[activity] ?? 7;
const box = (x, y, width, height) => `M${x} ${y}h${width}v${height}h-${width}z`;

// `slots` is how many steps would fill the strip: runs that share it can be compared by length.
function strip(run, slots) {
  const width = slots > 150 ? 1 : 0.86;
  const paths = {};
  for (let idx = 0; idx < run.steps.length; idx++) {
    const activity = activityOf[run.steps[idx]];
    paths[activity] = (paths[activity] ?? "") + box(idx, FLOOR - heightOf(activity), width, heightOf(activity));
  }
  if (run.failures.length) paths.failure = run.failures.map((idx) => box(idx, FLOOR + 2, width, 3)).join("");
  const shapes = Object.entries(paths).map(([name, d]) => svg("path", { class: name, d }));
  const picture = svg("svg", { viewBox: `0 0 ${slots} 23`, preserveAspectRatio: "none", "aria-hidden": true }, shapes);
  const flags = run.findings.map(({ idx, severity }) =>
    html("i", { class: `flag ${severity}`, "data-step": idx ?? "", style: `left:${((idx + width / 2) / slots) * 100}%` }),
  );
  const attributes = { class: "strip", "data-run": run.place, "data-slots": slots, style: `max-width:${slots * 18}px` };
  return html("span", attributes, picture, flags);
}

// The run and the step under the pointer, if it is over a step.
function stepAt(event) {
  const node = event.target.closest?.(".strip");
  if (!node) return null;
  const run = runs[node.dataset.run];
  const { left, width } = node.getBoundingClientRect();
  const idx = Number(event.target.dataset.step || Math.floor(((event.clientX - left) / width) * node.dataset.slots));
  return idx >= 0 && idx < run.steps.length ? { node, run, idx } : null;
}

function swatch(activity) {
  const height = heightOf(activity);
  const shape = svg("path", { class: activity, d: box(0, FLOOR - height, 10, height) });
  return svg("svg", { class: "swatch", viewBox: "0 0 10 18", "aria-hidden": true }, shape);
}

// How many of some runs' steps each activity takes, in the legend's order. A step may edit and verify.
function activityCounts(someRuns) {
  const counts = {};
  for (const run of someRuns) {
    for (const [name, calls] of Object.entries(run.activityCalls ?? {})) {
      const known = name in activities ? name : "other";
      counts[known] = (counts[known] ?? 0) + calls;
    }
  }
  return Object.keys(activities).flatMap((name) => (counts[name] ? [[name, counts[name]]] : []));
}

function mixBar(someRuns) {
  const steps = total(someRuns, (run) => run.steps.length);
  const shares = activityCounts(someRuns).map(([name, count]) => ({
    name,
    count,
    label: `${name} ${Math.round((100 * count) / steps)}%`,
  }));
  const parts = shares.map(({ name, count, label }) => html("i", { class: name, title: label, style: `flex:${count}` }));
  const largest = shares.sort((a, b) => b.count - a.count).slice(0, 3);
  return [
    html("div", { class: "mix", "aria-hidden": true }, parts),
    html("p", { class: "small muted" }, largest.map(({ label }) => label).join(" · ")),
  ];
}

function legend() {
  return [
    ...activityCounts(runs).map(([name]) => html("li", {}, swatch(name), name)),
    html("li", { class: "apart" }, html("i", { class: "underline failure" }), "failed step"),
    html("li", {}, html("i", { class: "flag" }), "finding"),
  ];
}
