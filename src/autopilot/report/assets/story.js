// A run's calls and messages in the order that they happened, and the blocks that they fold into.

function storyCalls(run) {
  const failures = new Set(run.failures);
  const findingsAt = grouped(run.findings, (finding) => finding.idx);
  return textOf(run).steps.map(([status, tool, input, output, extras], idx) => ({
    kind: "call", run, idx, status, tool, input, output, edits: [], ...extras,
    activity: activityOf[run.steps[idx]], isFailure: failures.has(idx), findings: findingsAt.get(idx) ?? [],
  }));
}

const storyEntries = (run) => (run.entries ??= readEntries(run));

function readEntries(run) {
  const { messages, final } = textOf(run);
  const said = messages.map(([idx, role, isReasoning, injected, subagent, text]) => (
    { kind: "message", idx, role, isReasoning, injected, subagent, text }));
  const prompt = said.find(({ role, subagent }) => role === "user" && !subagent);
  if (prompt) prompt.isPrompt = true;
  const saidAt = grouped(said, ({ idx }) => idx);
  const calls = storyCalls(run);
  const entries = calls.flatMap((call) => [...(saidAt.get(call.idx) ?? []), call]).concat(saidAt.get(calls.length) ?? []);
  const hasReply = said.some(({ role, isReasoning, subagent }) => role === "assistant" && !isReasoning && !subagent);
  if (final && !hasReply) entries.push({ kind: "message", idx: calls.length, role: "assistant", text: final });
  return entries;
}

// Subagents that work at once take turns in the log. Each gets one block for each stretch without the main agent.
function foldSubagents(entries) {
  const blocks = [], numbers = new Map(), open = new Map();
  for (const entry of entries) {
    const { subagent } = entry;
    if (!subagent) {
      open.clear();
      blocks.push(entry);
      continue;
    }
    if (!numbers.has(subagent)) numbers.set(subagent, numbers.size + 1);
    if (!open.has(subagent)) {
      open.set(subagent, { kind: "subagent", number: numbers.get(subagent), entries: [] });
      blocks.push(open.get(subagent));
    }
    open.get(subagent).entries.push(entry);
  }
  return blocks;
}

// Polls in a row fold into one block, with the agent's remarks between them. One that failed or has a finding stays out.
function foldPolls(entries) {
  const isQuietPoll = (entry) => entry?.isPoll && !entry.isFailure && !entry.findings.length;
  const blocks = [];
  for (let first = 0; first < entries.length; first++) {
    let last = first;
    if (isQuietPoll(entries[first])) {
      for (let at = first + 1; isQuietPoll(entries[at]) || entries[at]?.role === "assistant"; at++) {
        if (entries[at].kind === "call") last = at;
      }
    }
    blocks.push(last > first ? { kind: "polls", entries: entries.slice(first, last + 1) } : entries[first]);
    first = last;
  }
  return blocks;
}

const storyBlocks = (run) => foldPolls(foldSubagents(storyEntries(run)));
const callsIn = (block) => (block.entries ?? [block]).filter(({ kind }) => kind === "call");
const holds = (block, entry) => block === entry || Boolean(block?.entries?.includes(entry));
const callAt = (run, idx) => storyEntries(run).find((entry) => entry.kind === "call" && entry.idx === idx);
const changeText = (edits) => edits.flatMap(([path, , removed, added, diff]) => [path, diff || [removed, added].join("\n")]).join("\n");

function entryMatches(entry) {
  if (entry.kind === "message") return isMatch(entry.text, "messages");
  return isMatch(entry.input, "commands") || isMatch(entry.output, "outputs") || isMatch(changeText(entry.edits), "commands");
}

// Draws a long list a part at a time, as each part nears the screen. `reach(test)` draws the item that passes the test,
// and the parts around it, so that nothing moves once it is scrolled to.
const PART = 40;
function lazyList(items, draw) {
  const parts = [];
  function fill(at) {
    if (!parts[at] || parts[at].firstChild) return;
    parts[at].append(...items.slice(at * PART, (at + 1) * PART).map(draw));
  }
  for (let at = 0; at * PART < items.length; at++) {
    parts.push(html("div", { class: "part", style: `--items:${Math.min(PART, items.length - at * PART)}` }));
  }
  fill(0);
  fill(parts.length - 1);
  const node = html("div", { class: "story" }, parts);
  // Only once the list is in the pane is its scroller known.
  queueMicrotask(() => {
    const near = (seen) => seen.forEach(({ isIntersecting, target }) => isIntersecting && fill(parts.indexOf(target)));
    const watcher = new IntersectionObserver(near, { root: node.closest(".body"), rootMargin: "1500px" });
    parts.forEach((part) => part.firstChild || watcher.observe(part));
  });
  node.reach = (test) => {
    const place = items.findIndex(test), at = Math.floor(place / PART);
    if (place < 0) return null;
    [at - 1, at, at + 1].forEach(fill);
    return parts[at].children[place % PART];
  };
  return node;
}
