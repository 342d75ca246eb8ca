// A run's texts, as texts.py stores them. They are taken apart only when someone reads that run.

const [LESS_THAN, NEXT_SECTION, NEXT_TEXT] = "\x9c\x9e\x9f";
for (const run of runs) run.sections = byId(`text-${run.place}`)?.textContent.split(NEXT_SECTION);
const outlineOf = (run) => JSON.parse(run.sections.at(-1));
const asStored = (text) => text.replaceAll("<", LESS_THAN);
const textsIn = (section) => section.replaceAll(LESS_THAN, "<").split(NEXT_TEXT);

function readText(run) {
  const [commands, outputs, said] = run.sections.slice(0, -1).map(textsIn);
  const { steps, messages, facts } = outlineOf(run);
  return {
    steps: steps.map(([status, tool, extras], idx) => [status, tool, commands[idx], outputs[idx], extras]),
    messages: messages.map((message, place) => [...message, said[place]]),
    facts,
    final: said.at(-1),
  };
}

const textOf = (run) => (run.text ??= readText(run));

// Several runs cost the server about as much as one, and none is asked for twice at a time.
async function loadTexts(someRuns) {
  const wanted = someRuns.filter((run) => !run.sections && !run.loading);
  const loading = wanted.length > 0 && ask("texts", { runs: wanted.map(({ id, source }) => [id, source]) })
    .then((texts) => texts.forEach(([id, source, text]) => (runNamed(id, source).sections = text.split(NEXT_SECTION))))
    .finally(() => wanted.forEach((run) => (run.loading = null)));
  for (const run of wanted) run.loading = loading;
  await Promise.all(someRuns.map((run) => run.loading));
  if (someRuns.some((run) => !run.sections)) throw new Error("the plane no longer has it.");
}
