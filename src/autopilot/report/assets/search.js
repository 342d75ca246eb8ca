// Searches commands with their changes, outputs and messages, together or apart, and marks what it finds.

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

const hitIn = (scope, idx, text) => isMatch(text, scope) && { scope, idx, text };

function sectionHit(run, scope, stored) {
  const section = run.sections[SCOPES.indexOf(scope)], at = section.search(stored);
  if (at < 0) return null;
  // Only a run that is drawn has its match looked up.
  return () => {
    const place = section.slice(0, at).split(NEXT_TEXT).length - 1;
    return { scope, idx: place, text: textsIn(section.split(NEXT_TEXT, place + 1)[place])[0] };
  };
}

// Changes lie in a run's JSON, which is parsed only if the words are somewhere in it.
function changeHit(run, inJson) {
  if (!searchesIn("commands") || !inJson.test(run.sections.at(-1))) return null;
  const changes = textOf(run).steps.map(([, , , , extras], idx) => hitIn("commands", idx, changeText(extras?.edits ?? [])));
  const hit = changes.find(Boolean);
  return hit && (() => hit);
}

// Gives a function from a run to its hit, which in turn gives the first match.
async function textSearch() {
  const words = searchWords();
  if (isServed) {
    const found = await ask("search", { words, where: view.get("in") ?? "" });
    const hits = new Map(found.map(([id, source, scope, idx, text]) => [runNamed(id, source), () => ({ scope, idx, text })]));
    return (run) => hits.get(run);
  }
  const [stored, inJson] = [asStored(words), JSON.stringify(words).slice(1, -1).replaceAll("<", "\\u003c")].map(literally);
  const scopes = SCOPES.filter(searchesIn);
  return (run) => scopes.reduce((hit, scope) => hit ?? sectionHit(run, scope, stored), null) ?? changeHit(run, inJson);
}

async function searched(someRuns) {
  const words = searchWords(), pattern = literally(words), isEverywhere = SCOPES.every(searchesIn);
  const hitOf = words ? await textSearch() : () => null;
  if (words !== searchWords()) return [];
  for (const run of someRuns) {
    const found = isEverywhere && run.findings.find(({ evidence }) => pattern.test(evidence));
    run.hit = hitOf(run) || (found && (() => ({ scope: "findings", idx: found.idx, text: found.evidence })));
  }
  const names = (run) => [run.id, run.task, run.variant, run.marked?.note, ...run.findings.map(({ name }) => name)];
  return someRuns.filter((run) => !words || run.hit || (isEverywhere && names(run).some((name) => pattern.test(name ?? ""))));
}

const linkToSaid = (run, nth) => addressWith({ ...NO_PANE, run: run.id, source: run.source, said: nth });

// The first match in its surroundings, as a link to it.
function hitLine(run) {
  const { scope, idx, text } = run.hit(), at = text.search(literally(searchWords()));
  const excerpt = (at > 24 ? "…" : "") + text.slice(Math.max(0, at - 24), at + searchWords().length + 160);
  const isSaid = scope === "messages";
  const where = html("span", { class: "muted" }, `${scope.slice(0, -1)}${isSaid || idx === null ? "" : `, step ${idx}`}: `);
  return html("a", { class: "hit", href: isSaid ? linkToSaid(run, 0) : linkTo(run, idx) }, where, marked(excerpt, scope));
}
