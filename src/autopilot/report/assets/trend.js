// Usage over time: a chart for each figure, and a table by any group. The figures come worded from report/trend.py.

const TREND_DAY_MS = 86_400_000;
const TREND_FIRST_RATE = 3; // the figures from here on are shares of runs
const TREND_TALLEST = 68; // of 80, so that the highest bar does not hide its shaded column
const TREND_ROWS = 1000;

function trendMenu(label, key, names, chosen) {
  const options = names.map((name) => html("option", { value: name }, name.replace(/^harness-/, "harness ")));
  const menu = html("select", { id: key, "aria-label": label }, options);
  menu.value = chosen;
  menu.addEventListener("change", () => {
    go({ [key]: menu.value });
    byId(key).focus();
  });
  return html("label", { class: "muted" }, `${label} `, menu);
}

// Bars stand where their dates fall, so a day with no runs is a gap.
function trendChart(heading, figure, rows, days) {
  const slotOf = (row) => (Date.parse(row.name) - Date.parse(rows[0].name)) / TREND_DAY_MS / days;
  const slot = 300 / (slotOf(rows.at(-1)) + 1);
  const width = Math.min(Math.max(slot * 0.8, 1.5), 40);
  const peak = rows.reduce((best, row) => ((row.values[figure] ?? -1) > (best.values[figure] ?? -1) ? row : best));
  const top = figure >= TREND_FIRST_RATE ? 1 : peak.values[figure] || 1;
  const bars = rows.map((row) => {
    const x = (slotOf(row) + 0.5) * slot - width / 2;
    const height = Math.max((TREND_TALLEST * (row.values[figure] ?? 0)) / top, 1);
    return svg(
      "g",
      {},
      svg("title", {}, `${row.name}: ${row.cells[figure]}`),
      svg("rect", { class: row.unknown[figure] ? "trend-unknown" : "trend-slot", x, width, y: 0, height: 80 }),
      row.values[figure] !== null && svg("rect", { class: "trend-known", x, width, y: 80 - height, height }),
    );
  });
  const highest = peak.values[figure] === null ? "unknown" : `highest ${peak.cells[figure]}`;
  const frame = { viewBox: "0 0 300 80", preserveAspectRatio: "none", role: "img" };
  const ends = [...new Set([rows[0].name, rows.at(-1).name])].map((name) => html("span", {}, name));
  return html(
    "figure",
    {},
    html("figcaption", {}, html("b", {}, heading), html("span", { class: "muted small" }, highest)),
    svg("svg", { ...frame, "aria-label": `${heading}: ${highest}` }, bars),
    html("div", { class: "trend-ends muted small" }, ends),
  );
}

function trendName(group, row) {
  const [key, value] = group.startsWith("tag:") ? ["tag", `${group.slice(4)}=${row.name}`] : [group, row.name];
  if (!row.isNamed || !["day", "week", "model", "harness", "repo", "tag"].includes(key)) return row.name;
  return html("a", { href: `#${new URLSearchParams({ tab: "runs", [key]: value })}` }, row.name);
}

function trendTable(headings, group, rows) {
  const line = (row) =>
    html("tr", {}, html("th", { scope: "row" }, trendName(group, row)), row.cells.map((cell) => html("td", {}, cell)));
  const sorter = (heading, figure) => html("a", { href: addressWith({ trendSort: figure }), title: `Sort by ${heading}` }, heading);
  const state = (figure) => (figure !== null && figure === numberAt("trendSort") ? { "aria-sort": "descending" } : {});
  const cell = (heading, figure) => html("th", { scope: "col", ...state(figure) }, sorter(heading, figure));
  const head = html("tr", {}, cell(group, null), headings.map(cell));
  return html("table", {}, html("thead", {}, head), html("tbody", {}, rows.map(line)));
}

function trendView({ summary, headings, tables }) {
  const chosen = (key, names, usual) => (names.includes(view.get(key)) ? view.get(key) : usual);
  const days = tables.day.filter((row) => row.isNamed).map((row) => Date.parse(row.name) / TREND_DAY_MS);
  const step = chosen("trendStep", ["day", "week"], days.at(-1) - days[0] > 90 ? "week" : "day");
  const group = chosen("trendBy", Object.keys(tables), step);
  const dated = tables[step].filter((row) => row.isNamed);
  const undated = tables[step].find((row) => !row.isNamed);
  const isByDate = group === "day" || group === "week";
  const figure = numberAt("trendSort") ?? (isByDate ? null : 0);
  const rows = tables[group].toSorted(
    (a, b) => b.isNamed - a.isNamed || (figure === null ? b.name.localeCompare(a.name) : (b.values[figure] ?? -1) - (a.values[figure] ?? -1)),
  );
  const notes = [
    "Days are in UTC, and weeks start on Monday. The last three figures are shares of runs.",
    dated.some((row) => row.unknown.includes(true)) && "A shaded column has an unknown part, and its bar is the rest.",
    undated && `Not in the charts: ${counted(undated.values[0], "run")} with no date.`,
  ];
  const charts = headings.map((heading, figure) => trendChart(heading, figure, dated, step === "week" ? 7 : 1));
  const more = `The first ${counted(TREND_ROWS, "row")} are shown, and autopilot usage prints all.`;
  return [
    html("div", { class: "trend-bar" }, html("h2", {}, "Over time"), trendMenu("Chart by", "trendStep", ["day", "week"], step)),
    html("p", {}, summary),
    html("div", { class: "trend-charts" }, charts),
    html("p", { class: "muted small" }, notes.filter(Boolean).join(" ")),
    html("div", { class: "trend-bar" }, html("h3", {}, "Totals"), trendMenu("Total by", "trendBy", Object.keys(tables), group)),
    html("div", { class: "trend-table" }, trendTable(headings, group, rows.slice(0, TREND_ROWS))),
    ...(rows.length > TREND_ROWS ? [html("p", { class: "muted small" }, more)] : []),
  ];
}
