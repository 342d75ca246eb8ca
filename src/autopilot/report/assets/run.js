// One run, read from its prompt to its ending.

const LINKS_LISTED = 12;
const verdictClass = (run) => run.verdict.replace(" ", "-");
const endedOf = (run) => Object.fromEntries(run.facts).ended;

function peerName(run) {
  const { trial } = Object.fromEntries(run.facts);
  return run.variant === null ? run.label : `${run.variant}${trial ? `, trial ${trial}` : ""}`;
}

function endingBlock(run) {
  const verdict = { passed: "The run passed.", failed: "The run failed." }[run.verdict] ?? "The run has no verdict.";
  const ended = endedOf(run).replace(/^not recorded$/, "the log does not say how it ended");
  return html("div", { class: `the-end ${verdictClass(run)}` },
    html("h4", {}, "How it ended"),
    html("p", {}, html("b", {}, verdict), ` ${ended[0].toUpperCase()}${ended.slice(1)}${/[.?!]"?$/.test(ended) ? "" : "."}`));
}

function linkLine(title, items, link) {
  const rest = items.length - LINKS_LISTED;
  return items.length > 0 &&
    html("p", { class: "link-line" }, html("span", { class: "muted" }, title), items.slice(0, LINKS_LISTED).map(link), rest > 0 && `and ${rest} more`);
}

// The other runs of this task, those with another result first.
function peerLinks(run) {
  const peers = runs.filter((other) => other !== run && run.task !== null && other.task === run.task && other.experiment === run.experiment);
  peers.sort((a, b) => (a.verdict === run.verdict) - (b.verdict === run.verdict));
  return linkLine("Side by side with", peers, (other) =>
    html("a", { href: linkToSides(run, other), title: other.label }, `${peerName(other)} (${other.verdict})`));
}

function matchLinks(run) {
  const places = storyEntries(run).filter(entryMatches).map(({ idx }) => Math.min(idx, run.steps.length - 1));
  const steps = [...new Set(places)].filter((idx) => idx >= 0);
  return linkLine("The search matches at", steps, (idx) => html("a", { href: linkTo(run, idx) }, `step ${idx}`));
}

function runPane(run) {
  const facts = run.facts.map(([name, value]) => html("div", {}, html("dt", {}, name), html("dd", {}, value)));
  const findings = run.findings.map((finding) => {
    const link = finding.idx !== null && html("a", { href: linkTo(run, finding.idx) }, `step ${finding.idx}`);
    return findingLine(finding, link, " ", finding.evidence);
  });
  const story = lazyList(storyBlocks(run), (block) => storyBlock(block, true));
  story.reachStep = (idx) => story.reach((block) => holdsStep(block, idx));
  return [
    html("dl", { class: "run-facts" }, facts),
    html("div", {}, findings),
    peerLinks(run),
    matchLinks(run),
    html("h3", {}, run.steps.length ? counted(run.steps.length, "step") : "No tool calls were recorded"),
    !textOf(run).messages.length && html("p", { class: "small muted" }, "No conversation is stored for this run."),
    story,
    endingBlock(run),
  ].filter(Boolean);
}

function showStep(idx) {
  const story = document.querySelector("dialog .story");
  story?.querySelector(".current")?.classList.remove("current");
  if (idx === null) return story?.showParting?.();
  let node = story?.reachStep(idx);
  while (node?.matches(".group")) node = node.unfold().lastChild.reach((block) => holdsStep(block, idx));
  const step = node?.querySelector(".step");
  if (!step) return;
  step.unfold().classList.add("current");
  step.firstChild.focus({ preventScroll: true });
  step.scrollIntoView({ block: "start" });
}
