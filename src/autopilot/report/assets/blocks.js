// How each block of a story is drawn.

const GLIMPSE = { output: 3, diff: 8, message: 900, line: 240 };
const EDIT_VERBS = { write: "wrote", modify: "changed", delete: "deleted" };
const PLAN_MARKS = { done: "✓", doing: "▸", open: "○", dropped: "✕" };
const INJECTED = { format_error: "reply rejected", summary: "summary of earlier turns" };
const linesOf = (text) => (text ? text.replace(/\n+$/, "").split("\n") : []);

function findingLine(finding, ...rest) {
  const severity = html("span", { class: `severity ${finding.severity}` }, finding.severity);
  return html("p", { class: "finding" }, severity, " ", html("strong", {}, finding.name), " ", rest);
}

const storyButton = (words, act) => button({ class: "more" }, words, act);

// A <details> whose inside is drawn when it first opens.
function foldOf(attributes, summary, inside) {
  const fold = html("details", attributes, html("summary", {}, summary));
  const fill = () => fold.children.length === 1 && fold.append(inside());
  fold.firstChild.addEventListener("click", fill);
  fold.addEventListener("toggle", fill);
  fold.unfold = () => {
    fill();
    fold.open = true;
    return fold;
  };
  return fold;
}

// Agents write Markdown. Only code, bold and headings are set off; links and HTML stay text.
function proseOf(text) {
  if (isMatch(text, "messages")) return marked(text, "messages");
  return text.split(/(```[^]*?```|`[^`\n]+`|\*\*[^*\n]+\*\*|^#{1,4} .+$)/m).map((part, at) => {
    if (at % 2 === 0) return part;
    if (part.startsWith("```")) return html("code", { class: "fence" }, part.slice(3, -3).replace(/^\w*\n/, "").trimEnd());
    if (part.startsWith("`")) return html("code", {}, part.slice(1, -1));
    return html("b", {}, part.startsWith("#") ? part.replace(/^#+ /, "") : part.slice(2, -2));
  });
}

function messageBlock(message) {
  const { role, injected, isReasoning, isPrompt, subagent } = message, text = message.text.trim();
  if (role === "system" || role === "handover" || isReasoning) {
    const harness = injected ? `Harness: ${INJECTED[injected] ?? injected}` : "System prompt";
    const [kind, who] = isReasoning ? ["thinking", "Thinking"] : role === "handover" ? ["brief", injected] : ["injected", harness];
    const summary = [html("b", {}, who), html("span", {}, text.slice(0, GLIMPSE.line))];
    const aside = foldOf({ class: `aside ${kind}` }, summary, () => html("p", { class: "prose" }, marked(text, "messages")));
    return entryMatches(message) ? aside.unfold() : aside;
  }
  const who = role !== "user" ? "Agent" : isPrompt ? "Prompt" : subagent ? "Its brief" : "User";
  const isLong = text.length > GLIMPSE.message * 1.3 && !entryMatches(message);
  const prose = html("p", { class: "prose" }, proseOf(isLong ? `${text.slice(0, GLIMPSE.message)}…` : text));
  const more = isLong && storyButton("Show the whole message", (button) => {
    prose.replaceChildren(...proseOf(text));
    prose.closest(".body").focus({ preventScroll: true });
    button.remove();
  });
  return html("div", { class: `said ${role === "user" ? "by-user" : "by-agent"}` }, html("h4", {}, who), prose, more);
}

// With `most`, each side of the change keeps only its first lines.
function diffLine(line) {
  const tag = { "+": "ins", "-": "del", " ": "code" }[line[0]];
  return tag ? html(tag, {}, marked(line.slice(1), "commands")) : html("small", {}, line === "@@" ? "…" : line);
}

function diffOf([path, action, removed, added, diff], most = Infinity) {
  const sides = [["del", "−", linesOf(removed)], ["ins", "+", linesOf(added)]].filter(([, , lines]) => lines.length);
  const counts = sides.map(([tag, sign, lines]) => html("span", { class: tag }, `${sign}${lines.length}`));
  const room = most / sides.length;
  // A glimpse of a long change has room only for the lines that changed.
  const lines = diff && linesOf(diff).length <= most + 7 ? linesOf(diff).slice(1).map(diffLine) : sides.flatMap(([tag, , all]) => [
    ...all.slice(0, room).map((line) => html(tag, {}, marked(line, "commands"))),
    all.length > room && html("small", {}, `… ${counted(all.length - room, "more line")}`),
  ]);
  const unseen = action !== "delete" && added === null && html("small", {}, "The trace does not show the new text.");
  const head = html("p", {}, html("span", { class: "muted" }, EDIT_VERBS[action]), html("bdi", {}, path), counts);
  return html("div", { class: "diff" }, head, lines, unseen);
}

function planOf(items) {
  const item = ([state, text]) =>
    html("li", { class: state }, html("span", { role: "img", "aria-label": state }, PLAN_MARKS[state]), text);
  return html("ul", { class: "todo" }, items.map(item));
}

// A few lines of the output: from the first match of a search, or the end of a test or a failure, or else the start.
function outputGlimpse(call) {
  const lines = linesOf(call.output).filter((line) => line.trim());
  const found = lines.findIndex((line) => isMatch(line, "outputs"));
  const readsFromEnd = call.isFailure || call.activity === "test";
  const first = found >= 0 ? found : readsFromEnd ? Math.max(0, lines.length - GLIMPSE.output) : 0;
  const shown = lines.slice(first, first + GLIMPSE.output).map((line) => html("span", {}, marked(line.slice(0, GLIMPSE.line), "outputs")));
  return { node: shown.length > 0 && html("samp", {}, shown), hidden: lines.length - shown.length };
}

function callInside(call) {
  const text = (title, words, scope) => [html("h4", {}, title), html("pre", {}, marked(words, scope))];
  return html("div", {},
    call.findings.map((finding) => findingLine(finding, marked(finding.evidence, "findings"))),
    call.edits.map((edit) => diffOf(edit)),
    call.plan && planOf(call.plan),
    text(call.tool || "Input", call.input, "commands"),
    call.args && text("Arguments", call.args, "commands"),
    text("Output", call.output || "(none)", "outputs"));
}

// `key` is the one by which the address names a step of this call's run.
function callBlock(call, key) {
  const isNamed = call.tool && !isShell(call) && call.input && !call.plan;
  const summary = [
    html("span", { class: "idx" }, String(call.idx)),
    html("span", { class: "activity" }, swatch(call.activity), html("span", {}, call.activity)),
    isNamed && html("b", { class: "tool" }, call.tool),
    html("code", {}, marked((!call.plan && call.input.slice(0, GLIMPSE.line)) || call.tool, "commands")),
    call.status && html("span", { class: call.isFailure ? "status bad" : "status" }, call.status),
  ];
  const step = foldOf({ class: "step", ...(key === "step" && { id: `step-${call.idx}` }) }, summary, () => callInside(call));
  const picked = () => note({ ...NO_SPOT, [key]: call.idx });
  step.firstChild.addEventListener("click", () => step.open || picked());

  const isTold = (call.plan || call.edits.some(([, , removed, added]) => removed || added)) && isQuiet(call);
  const output = isTold ? { hidden: 0 } : outputGlimpse(call);
  const isCut = call.edits.length > 3 || call.edits.some(([, , ...sides]) => total(sides, (side) => linesOf(side).length) > GLIMPSE.diff);
  const more = (output.hidden > 0 || isCut) && storyButton(isCut ? "Show the whole step" : counted(output.hidden, "more line"), () => {
    step.unfold().firstChild.focus({ preventScroll: true });
    picked();
  });
  const glimpse = html("div", { class: "glimpse" },
    call.findings.map((finding) => findingLine(finding, marked(finding.evidence, "findings"))),
    call.edits.slice(0, 3).map((edit) => diffOf(edit, GLIMPSE.diff)),
    call.plan && planOf(call.plan),
    output.node, more);
  const isMatchHidden = isMatch(`${call.input}\n${changeText(call.edits)}`, "commands") && !isMatch(call.input.slice(0, 60), "commands");
  return html("div", { class: "call" }, isMatchHidden ? step.unfold() : step, glimpse);
}

// A tool's "file updated" adds nothing to a diff or a plan. What a command printed may.
const isQuiet = (call) => !call.isFailure && !isShell(call) && !isMatch(call.output, "outputs");
const isShell = (call) => /bash|shell|exec|command|terminal/i.test(call.tool);

function groupBlock(block, key) {
  const calls = callsIn(block), findings = total(calls, (call) => call.findings.length);
  const span = calls.length > 1 ? `steps ${calls[0].idx} to ${calls.at(-1).idx}` : calls.length ? `step ${calls[0].idx}` : "";
  const title = block.kind === "polls" ? `Polled ${counted(calls.length, "time")}` : `Subagent ${block.number}`;
  const edits = total(calls, (call) => call.edits.length > 0);
  const facts = [block.kind === "subagent" && calls.length && counted(calls.length, "call"), edits && counted(edits, "edit"), findings && counted(findings, "finding"), span];
  const inner = block.kind === "polls" ? block.entries : foldPolls(block.entries);
  const summary = [html("b", {}, title), html("span", {}, facts.filter(Boolean).join(" · "))];
  const group = foldOf({ class: `group ${block.kind}` }, summary, () => lazyList(inner, (entry) => storyBlock(entry, key)));
  return findings || block.entries.some(entryMatches) ? group.unfold() : group;
}

function storyBlock(block, key) {
  const draw = { message: messageBlock, call: callBlock }[block.kind] ?? groupBlock;
  return Object.assign(draw(block, key), { block });
}
