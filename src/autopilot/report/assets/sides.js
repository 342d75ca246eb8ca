// Two runs side by side. A turn is a call, or a fold of calls, with the words that led up to it.

const ALIGNED_AT_ONCE = 600;
const CHECKING = ["test", "verify", "build"];

function turnsOf(run) {
  const turns = [];
  let words = [];
  for (const block of storyBlocks(run)) {
    const calls = callsIn(block);
    if (!calls.length) {
      words.push(block);
      continue;
    }
    const distinct = (value) => [...new Set(calls.flatMap(value))].join("\n");
    turns.push({
      words, block, idx: calls[0].idx,
      work: block.kind === "call" ? block.activity : block.kind,
      call: distinct((call) => call.input.trim().replace(/\s+/g, " ") || call.tool),
      change: distinct((call) => call.args ?? call.edits.map((edit) => JSON.stringify([edit[0].split("/").at(-1), ...edit.slice(1, 4)]))),
      showsText: calls.some((call) => call.edits.some(([, , , added]) => added)),
      findings: distinct((call) => call.findings.map(({ name }) => name)),
      isFailure: calls.some((call) => call.isFailure),
      matters: calls.some((call) => call.edits.length || call.args || CHECKING.includes(call.activity) || call.findings.some(gravity)),
    });
    words = [];
  }
  return { turns, closing: words };
}

// Why two turns are not the same move, or null.
function turnDifference(a, b) {
  if (!a || !b) return `${a ? "B" : "A"} changes and checks nothing more`;
  // The same text in the same file is one move, however it got there.
  if (!a.showsText || a.change !== b.change) {
    if (a.work !== b.work) return `A: ${a.work}, B: ${b.work}`;
    if (a.change !== b.change) return "they make different changes";
    if (a.call !== b.call) return "they make different calls";
  }
  if (a.isFailure !== b.isFailure) return `only ${a.isFailure ? "A" : "B"}'s call fails`;
  return a.findings === b.findings ? null : "their findings differ";
}

// The pairing, in order, with the most in common (Needleman and Wunsch). Unlike turns share a row only to fill a gap.
function bestPairing(left, right) {
  const width = right.length + 1, best = new Uint16Array((left.length + 1) * width);
  const worth = (a, b) => (a.work !== b.work ? 1 : a.call === b.call ? 20 : 8);
  for (let i = left.length - 1; i >= 0; i--) {
    for (let j = right.length - 1; j >= 0; j--) {
      const at = i * width + j;
      best[at] = Math.max(best[at + width + 1] + worth(left[i], right[j]), best[at + width], best[at + 1]);
    }
  }
  const rows = [];
  for (let i = 0, j = 0; i < left.length || j < right.length; ) {
    const at = i * width + j, gain = left[i] && right[j] ? worth(left[i], right[j]) : 0;
    if (gain && best[at] === best[at + width + 1] + gain) rows.push([left[i++], right[j++]]);
    else if (left[i] && best[at] === best[at + width]) rows.push([left[i++], null]);
    else rows.push([null, right[j++]]);
  }
  return rows;
}

// Long runs are paired a window at a time, keeping each window's first half, so that time grows with their length.
function alignTurns(left, right) {
  const rows = [];
  for (let i = 0, j = 0; i < left.length || j < right.length; ) {
    const paired = bestPairing(left.slice(i, i + ALIGNED_AT_ONCE), right.slice(j, j + ALIGNED_AT_ONCE));
    for (const [a, b] of paired.slice(0, ALIGNED_AT_ONCE / 2)) {
      rows.push([a, b]);
      if (a) i++;
      if (b) j++;
    }
  }
  return rows;
}

// Words and the call are the cell's two rows, so that paired calls stay level however much was said before each.
function sideCell(side, words, last) {
  const said = (words.length > 0 || last) && html("div", {}, words.map((block) => storyBlock(block)));
  return html("div", { class: `side side-${side}`, "data-side": side, role: "group", "aria-label": `Run ${side}` }, said, last);
}

function sidesRow({ pair: [a, b], closings = [[], []], mark }) {
  const cells = [a, b].map((turn, at) => sideCell("AB"[at], turn?.words ?? closings[at], turn && storyBlock(turn.block, ["step", "versusStep"][at])));
  const isSame = a && b && a.call === b.call && !turnDifference(a, b);
  return html("div", { class: isSame ? "sides-row same" : "sides-row" }, mark, cells);
}

function partingMark(why, ...turns) {
  const calls = turns.map((turn, at) => turn && html("code", {}, html("b", {}, `${"AB"[at]} `), turn.call.slice(0, GLIMPSE.line)));
  return html("div", { class: "parting", tabindex: -1 }, html("p", {}, html("b", {}, "They part here"), `, at ${why}`), calls);
}

function sideHead(run, side) {
  return html("div", { class: `side-head side-${side}` },
    html("p", {}, html("b", { class: "letter" }, side), html("a", { href: linkTo(run), title: run.label }, peerName(run))),
    html("p", { class: "small" }, html("b", { class: resultClass(run) }, resultOf(run)), ` · ${endedOf(run).split(":")[0].replace("not recorded", "ending unknown")} · ${counted(run.steps.length, "step")}`));
}

// Takes the words that both runs open with out of their first turns, to be shown once.
function sharedOpening(...sides) {
  const [ours, theirs] = sides.map(({ turns, closing }) => turns[0]?.words ?? closing);
  const isShared = (a, b) => a?.kind === "message" && a.role !== "assistant" && a.role === b?.role && a.text === b.text;
  const shared = [];
  while (isShared(ours[0], theirs[0])) {
    shared.push(ours.shift());
    theirs.shift();
  }
  return shared;
}

function sidesPane(left, right) {
  const [a, b] = [left, right].map(turnsOf);
  const opening = sharedOpening(a, b);
  // Looking around and setting up do not count, or most runs would part at once.
  const moves = [a, b].map(({ turns }) => turns.filter((turn) => turn.matters));
  let together = 0;
  while (moves[0][together] && !turnDifference(moves[0][together], moves[1][together])) together++;
  const [ours, theirs] = moves.map((own) => own[together]);
  const [cutA, cutB] = ours && theirs ? [a.turns.indexOf(ours), b.turns.indexOf(theirs)] : [0, 0];
  const early = alignTurns(a.turns.slice(0, cutA), b.turns.slice(0, cutB));
  const pairs = [...early, ...alignTurns(a.turns.slice(cutA), b.turns.slice(cutB))];
  const rows = [...pairs.map((pair) => ({ pair })), { pair: [], closings: [a.closing, b.closing] }];

  const parts = Boolean(ours || theirs);
  const where = [ours && `step ${ours.idx} of A`, theirs && `step ${theirs.idx} of B`].filter(Boolean).join(" and ");
  const why = parts && `${where} (${turnDifference(ours, theirs)}).`;
  if (parts) rows[pairs.findIndex((pair) => pair.some((turn) => turn && [ours, theirs].includes(turn)))].mark = partingMark(why, ours, theirs);
  const story = lazyList(rows, sidesRow);
  story.reachEntry = (entry) => {
    const side = entry.run === left ? 0 : 1;
    return story.reach(({ pair }) => holds(pair[side]?.block, entry))?.querySelector(`.side-${"AB"[side]}`).lastChild;
  };
  story.showParting = () => {
    const mark = story.reach((row) => row.mark)?.firstChild;
    mark?.focus({ preventScroll: true });
    if (mark && mark.getBoundingClientRect().bottom > innerHeight * 0.8) mark.scrollIntoView({ block: "center" });
  };
  const lead = parts
    ? [`They part at ${why} `, storyButton("Go there", story.showParting)]
    : pairs.length ? "They never part: their changes and checks agree to the end." : "Neither run has recorded calls.";
  return [
    html("div", { class: "sides-head" }, sideHead(left, "A"), sideHead(right, "B")),
    html("p", { class: "sides-lead" }, lead),
    html("p", { class: "small muted" }, "Rows pair the calls that are most alike. Only changes, checks and findings count as parting."),
    ...opening.map(messageBlock),
    story,
    html("div", { class: "sides-row" }, [left, right].map((run, at) => sideCell("AB"[at], [], endingBlock(run)))),
  ];
}
