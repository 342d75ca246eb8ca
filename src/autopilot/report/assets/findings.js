// The findings of the runs that the filters leave, most severe first.

const SEVERITIES = ["high", "medium", "low", "info"];
const FINDINGS_AT_FIRST = 5;

function findingGroup(hits) {
  const line = ({ run, idx, evidence }) => {
    const where = [run.task ?? run.label, run.variant, idx !== null && `step ${idx}`].filter(Boolean).join(" · ");
    return html("li", {}, html("a", { href: linkTo(run, idx), title: run.label }, where), html("span", {}, evidence));
  };
  const list = html("ul", {}, hits.slice(0, FINDINGS_AT_FIRST).map(line));
  const more = html("button", { type: "button" }, `Show all ${number(hits.length)}`);
  more.addEventListener("click", () => {
    filled(list, {}, hits.slice(FINDINGS_AT_FIRST).map(line));
    list.children[FINDINGS_AT_FIRST].firstChild.focus();
    more.remove();
  });
  const spread = `${counted(hits.length, "time")} in ${counted(new Set(hits.map((hit) => hit.run)).size, "run")}`;
  const head = findingLine(hits[0], html("span", { class: "muted" }, spread));
  const meaning = html("p", { class: "small muted" }, findingMeanings[hits[0].name]);
  return html("div", { class: "hits" }, head, meaning, list, hits.length > FINDINGS_AT_FIRST && more);
}

function findingGroups(someRuns, only) {
  const hits = someRuns.flatMap((run) => run.findings.map((finding) => ({ ...finding, run })));
  const groups = [...grouped(hits, (hit) => `${hit.severity} ${hit.name}`).values()].filter(([hit]) => !only || hit.name === only);
  groups.sort(([a], [b]) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) || byName(a.name, b.name));
  return groups.length ? groups.map(findingGroup) : [html("p", {}, "None.")];
}
