// Searches commands, outputs and messages, together or apart, and marks what it finds.

// In the order of a run's stored sections.
const SCOPES = ["commands", "outputs", "messages"];

const searchWords = () => (view.get("q") ?? "").trim();
const searchesIn = (scope) => searchWords() !== "" && (view.get("in") === scope || !SCOPES.includes(view.get("in")));
const literally = (words) => new RegExp(words.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "i");
const isMatch = (text, scope) => searchesIn(scope) && literally(searchWords()).test(text ?? "");

function marked(text, scope) {
  if (!searchesIn(scope)) return [text];
  const parts = text.split(new RegExp(`(${literally(searchWords()).source})`, "i"));
  return parts.map((part, place) => (place % 2 ? html("mark", {}, part) : part));
}

function searched(someRuns) {
  const [pattern, stored] = [searchWords(), asStored(searchWords())].map(literally);
  const scopes = SCOPES.filter(searchesIn);
  for (const run of someRuns) run.hit = scopes.find((scope) => stored.test(run.sections[SCOPES.indexOf(scope)]));
  if (!scopes.length) return someRuns;
  const names = (run) => [run.id, run.task, run.variant, ...run.findings.map(({ name }) => name)];
  return someRuns.filter((run) => run.hit || (scopes.length > 1 && names(run).some((name) => pattern.test(name ?? ""))));
}

// The first match in its surroundings, as a link to its step.
function hitLine(run) {
  const [scope, section] = [run.hit, run.sections[SCOPES.indexOf(run.hit)]];
  const before = section.slice(0, section.search(literally(asStored(searchWords())))).split(NEXT_TEXT);
  const [place, at] = [before.length - 1, before.at(-1).length];
  const [text] = textsIn(section.split(NEXT_TEXT, place + 1)[place]);
  const next = scope === "messages" ? outlineOf(run).messages[place]?.[0] : place;
  const idx = next < run.steps.length ? next : null;
  const excerpt = (at > 24 ? "…" : "") + text.slice(Math.max(0, at - 24), at + searchWords().length + 160);
  const where = html("span", { class: "muted" }, `${scope.slice(0, -1)}${idx === null ? "" : `, step ${idx}`}: `);
  return html("a", { class: "hit", href: linkTo(run, idx) }, where, marked(excerpt, scope));
}
