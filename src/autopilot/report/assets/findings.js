// The findings of the runs that the filters leave, most severe first.

const SEVERITIES = ["info", "low", "medium", "high"];
const FINDINGS_AT_FIRST = 5;
const gravity = ({ severity }) => SEVERITIES.indexOf(severity);

function findingGroup(hits) {
  const line = ({ run, idx, evidence }) => {
    const where = [run.task ?? run.label, run.variant, idx !== null && `step ${idx}`].filter(Boolean).join(" · ");
    return html("li", {}, html("a", { href: linkTo(run, idx), title: run.label }, where), html("span", {}, markBadge(run), evidence));
  };
  const key = `${hits[0].severity}.${hits[0].name}`, opened = view.get("all")?.split(" ") ?? [];
  const shown = opened.includes(key) ? hits : hits.slice(0, FINDINGS_AT_FIRST);
  const list = html("ul", { id: `hits-${key}` }, shown.map(line));
  const more = button({}, `Show all ${number(hits.length)}`, () =>
    extendList({ all: [...opened, key].join(" ") }, () => byId(list.id).children[FINDINGS_AT_FIRST].firstChild));
  const spread = `${counted(hits.length, "time")} in ${counted(new Set(hits.map((hit) => hit.run)).size, "run")}`;
  const head = findingLine(hits[0], html("span", { class: "muted" }, spread));
  const meaning = html("p", { class: "small muted" }, findingMeanings[hits[0].name]);
  return html("div", { class: "hits" }, head, meaning, list, hits.length > shown.length && more);
}

function findingGroups(someRuns, only) {
  const hits = someRuns.flatMap((run) => run.findings.map((finding) => ({ ...finding, run })));
  const groups = [...grouped(hits, (hit) => `${hit.severity} ${hit.name}`).values()].filter(([hit]) => !only || hit.name === only);
  groups.sort(([a], [b]) => gravity(b) - gravity(a) || byName(a.name, b.name));
  listedRuns = [...grouped(groups.flat(), (hit) => hit.run).values()].map(([first]) => first);
  return groups.length ? groups.map(findingGroup) : [html("p", {}, "None.")];
}
