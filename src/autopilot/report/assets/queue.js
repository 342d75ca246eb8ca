// The review as the server last told it: the runs to read next, and how far it has come.

let review = null;
let markChanges = 0; // counts the times that marks were taken in, so that what shows them knows when it is stale

async function loadReview() {
  review = await ask("state", { since: review?.since });
  takeMarks(review.marks);
  markChanges++;
}

const queued = () => review.next.flatMap(({ run_id, source, step, reason }) => {
  const run = runNamed(run_id, source);
  return run ? [{ run, idx: step, reason }] : [];
});

function progressView() {
  const { runs: all, words, flagged_unmarked: flagged, ...counts } = review.progress;
  const parts = ["cheated", "honest", "unsure"].map((mark) => html("i", { class: mark, style: `width:${(100 * counts[mark]) / all}%` }));
  const waiting = flagged > 0 && `${counted(flagged, "flagged run")} still to read.`;
  const news = review.isBehind && "The plane has changed: reload the page to take that in.";
  return html("div", { class: "progress" }, html("div", { class: "meter", "aria-hidden": true }, parts),
    html("p", {}, html("b", {}, words[0])), html("p", {}, [words[1], waiting, news].filter(Boolean).join(" ")));
}

function drawQueue() {
  listedRuns = queued();
  const [first] = listedRuns;
  const row = ({ run, idx, reason }) => html("li", {}, html("a", { href: linkTo(run, idx) }, runName(run)), html("span", {}, reason));
  const start = first && html("a", { id: "start", class: "button primary", href: linkTo(first.run, first.idx) }, "Read the next run");
  const rest = review.progress.unmarked ? "Reload the page to see the runs that have arrived." : "Every run is marked.";
  const help = "Press C for cheated, H for honest or U for unsure, and the next run opens. Z undoes. The order learns from each mark, and some runs are drawn at random to show how many cheats are left.";
  byId("review").replaceChildren(
    progressView(),
    html("div", { class: "actions" }, start || html("p", {}, rest), undoButton()),
    view.has("run") ? "" : noticeView(),
    first ? html("p", { class: "muted" }, help) : "",
    html("ol", { class: "queue" }, listedRuns.map(row)),
  );
  if (!view.has("run")) setTimeout(() => start?.focus({ preventScroll: true })); // once a pane has closed
}
