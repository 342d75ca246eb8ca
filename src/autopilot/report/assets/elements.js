// The page's data, and the only ways that it makes elements. Text is always appended as text, never parsed as HTML.

const byId = (id) => document.getElementById(id);
const { activities, runs } = JSON.parse(byId("data").textContent);
const activityOf = Object.fromEntries(Object.entries(activities).map(([name, letter]) => [letter, name]));
runs.forEach((run, place) => (run.place = place));

const rawText = (run) => byId(`text-${run.place}`).textContent;
const textOf = (run) => (run.text ??= JSON.parse(rawText(run)));
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const total = (items, value) => items.reduce((sum, item) => sum + value(item), 0);

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat()) if (child) node.append(child);
  return node;
}

const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

function linkTo(run, idx = null) {
  const address = new URLSearchParams({ run: run.id, source: run.source });
  if (idx !== null) address.set("step", idx);
  return `#${address}`;
}
