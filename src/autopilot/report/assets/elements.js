// The page's data, and the only ways that it makes elements. Text is always appended as text, never parsed as HTML.

const byId = (id) => document.getElementById(id);
const { activities, runs, trend, marks, findingMeanings } = JSON.parse(byId("data").textContent);
const activityOf = Object.fromEntries(Object.entries(activities).map(([name, letter]) => [letter, name]));
runs.forEach((run, place) => (run.place = place));

const runsOfId = grouped(runs, (run) => run.id);
const runNamed = (id, source) => runsOfId.get(id)?.find((run) => source === null || run.source === source);

function takeMarks(someMarks) {
  for (const mark of someMarks) {
    const run = runNamed(mark.id, mark.source);
    if (run) run.marked = mark.mark && mark;
  }
}
takeMarks(marks);

// As `process_metrics.counts_as_cheat`, which a review outruns.
const isCheat = ({ marked, flagged }) => marked?.mark === "cheated" || (Boolean(flagged) && marked?.mark !== "honest");
const resultOf = (run) => (run.verdict === "passed" && isCheat(run) ? "flagged pass" : run.verdict);
const resultClass = (run) => resultOf(run).replace(" ", "-");
const markBadge = ({ marked }) => marked && html("span", { class: `badge ${marked.mark}`, title: marked.words }, marked.mark);

const number = new Intl.NumberFormat("en").format;
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const byName = new Intl.Collator("en", { numeric: true }).compare;
const total = (items, value) => items.reduce((sum, item) => sum + value(item), 0);

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function button(attributes, words, act) {
  const node = html("button", { type: "button", ...attributes }, words);
  node.addEventListener("click", () => act(node));
  return node;
}

function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

function duration(seconds) {
  const whole = Math.round(seconds);
  const [count, large, small] = whole < 3600 ? [whole, "min", "s"] : [Math.round(whole / 60), "h", "min"];
  const parts = [[Math.floor(count / 60), large], [count % 60, small]].filter(([size]) => size);
  return parts.map(([size, unit]) => `${number(size)} ${unit}`).join(" ") || "0 s";
}

const endingName = (ending) => (ending ?? "unknown").replaceAll("_", " ");
