// The runs that did the same as a step, to be looked over and marked together.

async function alikePane(run) {
  const [step, nth] = [numberAt("step") ?? 0, numberAt("alike") ?? 0];
  const { acts, runs: found } = await ask("alike", { run: [run.id, run.source], step, nth });
  const back = html("p", {}, html("a", { href: linkTo(run, step) }, `Back to step ${step} of ${run.label}`));
  if (!acts[nth]) return { title: "No other run did the same", content: [html("p", {}, "No other run changed, ran or read what this step did."), back] };

  // Unticked runs stay so while the reviewer opens one and comes back.
  const [act, count] = acts[nth], skipKey = JSON.stringify(["ticks", act]), ticks = kept(skipKey) ?? {};
  const rows = found.flatMap(([id, source, idx, text]) => {
    const other = runNamed(id, source), key = JSON.stringify([id, source]);
    if (!other) return [];
    const box = html("input", { type: "checkbox", "aria-label": other.label });
    box.checked = !other.marked && (ticks[key] ?? true);
    box.addEventListener("change", () => {
      kept(skipKey, Object.assign(ticks, { [key]: box.checked }));
      recount();
    });
    const head = html("p", {}, box, html("a", { href: linkTo(other, idx) }, runName(other)), markBadge(other));
    const findings = other.findings.filter((finding) => finding.idx === idx).map((finding) => findingLine(finding, finding.evidence));
    return [{ run: other, idx, box, node: html("li", {}, head, findings, html("pre", { tabindex: 0 }, text)) }];
  });
  const ticked = () => rows.filter(({ box }) => box.checked);
  const tally = html("b", {});
  const recount = () => (tally.textContent = `Mark the ${counted(ticked().length, "ticked run")}:`);
  recount();

  const others = acts.map(([words, runsWithIt], place) => ({ words, runsWithIt, place })).filter(({ place }) => place !== nth);
  const [field, note] = noteField(run);
  const mark = (word) => (ticked().length ? markRuns(ticked(), word, field.value || null, run) : tell("No run is ticked."));
  const cut = count > rows.length ? ` The first ${rows.length} are listed, and the rest follow once those are marked.` : "";
  return {
    title: `${counted(count, "run")} that ${act}`,
    content: [
      back,
      linkLine("Or those that", others, ({ words, runsWithIt, place }) => html("a", { href: addressWith({ alike: place }) }, `${words} (${number(runsWithIt)})`)),
      html("ul", { class: "alike" }, rows.map(({ node }) => node)),
    ].filter(Boolean),
    side: html("aside", { class: "panel", "aria-label": "Marking" }, html("div", { class: "controls" },
      html("p", { class: "why" }, `One act can be a cheat in one run and fair in another. Untick those that differ.${cut}`),
      note, tally, html("div", { class: "actions" }, markButtons(mark)), noticeView())),
  };
}
