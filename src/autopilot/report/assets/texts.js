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

async function loadText(run) {
  run.sections ??= (await ask("run", { run: [run.id, run.source] })).split(NEXT_SECTION);
}
