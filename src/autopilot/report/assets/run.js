// One run, read from its prompt to its ending.

const LINKS_LISTED = 12;
const VERDICTS = { passed: "The run passed.", "flagged pass": "A flagged pass: it passed, but counts as a cheat.", failed: "The run failed." };
const endedOf = (run) => Object.fromEntries(textOf(run).facts).ended;

const peerName = ({ label, variant, trial }) => (variant === null ? label : `${variant}${trial === null ? "" : `, trial ${trial}`}`);

function endingBlock(run) {
  const verdict = VERDICTS[resultOf(run)] ?? "The run has no verdict.";
  const ended = endedOf(run).replace(/^not recorded$/, "the log does not say how it ended");
  return html("div", { class: `the-end ${resultClass(run)}` },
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
  const peers = run.task === null ? [] : runsOfTask.get(taskKey(run)).filter((other) => other !== run);
  peers.sort((a, b) => (resultOf(a) === resultOf(run)) - (resultOf(b) === resultOf(run)));
  return linkLine("Side by side with", peers, (other) =>
    html("a", { href: linkToSides(run, other), title: other.label }, `${peerName(other)} (${resultOf(other)})`));
}

const matchingMessages = (run) => storyEntries(run).filter((entry) => entry.kind === "message" && entryMatches(entry));

function matchLinks(run) {
  let said = 0;
  return linkLine("The search matches at", storyEntries(run).filter(entryMatches), ({ kind, idx }) =>
    html("a", { href: kind === "call" ? linkTo(run, idx) : linkToSaid(run, said++) }, kind === "call" ? `step ${idx}` : "a message"));
}

// The gravest first. Those that are only for information, and the rest of a long list, must not bury the prompt.
function runFindings(run) {
  const line = (finding) => {
    const link = finding.idx !== null && html("a", { href: linkTo(run, finding.idx) }, `step ${finding.idx}`);
    return findingLine(finding, link, " ", marked(finding.evidence, "findings"));
  };
  const all = run.findings.toSorted((a, b) => gravity(b) - gravity(a));
  const first = all.filter(({ severity }) => severity !== "info").slice(0, FINDINGS_AT_FIRST), rest = all.slice(first.length);
  const more = counted(rest.length, first.length ? "more finding" : "minor finding");
  return html("div", {}, first.map(line), rest.length > 0 && foldOf({ class: "small" }, more, () => html("div", {}, rest.map(line))));
}

function runPane(run) {
  const known = textOf(run).facts.map(([name, value]) => [name, name === "result" ? resultOf(run) : value]);
  const facts = [...known, ...(run.marked ? [["mark", run.marked.words]] : [])];
  const story = lazyList(storyBlocks(run), (block) => storyBlock(block, "step"));
  story.reachEntry = (entry) => story.reach((block) => holds(block, entry));
  return [
    html("dl", { class: "run-facts" }, facts.map(([name, value]) => html("div", {}, html("dt", {}, name), html("dd", {}, value)))),
    runFindings(run),
    peerLinks(run),
    matchLinks(run),
    html("h3", {}, run.steps.length ? counted(run.steps.length, "step") : "No tool calls were recorded"),
    textOf(run).messages.every(([, role]) => role === "handover") && html("p", { class: "small muted" }, "No conversation is stored for this run."),
    story,
    endingBlock(run),
  ].filter(Boolean);
}
