// Marking a run, or several, and undoing that. The page goes on only once the server has stored the change.

const MARK_KEYS = { cheated: "c", honest: "h", unsure: "u" };
const MAX_NOTE = 10_000;
const SAVE_SECONDS = 15;
let notice = { words: "" };
let isSaving = false;

function noticeView() {
  return html("p", { class: notice.isTrouble ? "notice trouble" : "notice muted", role: notice.isTrouble ? "alert" : "status" }, notice.words);
}

function tell(words, isTrouble = false) {
  notice = { words, isTrouble };
  (dialog.open ? dialog : byId("review")).querySelector(".notice")?.replaceWith(noticeView());
}

// `change` stores something and says what. `nextView` gives the address to open once the queue has taken it in.
async function save(change, nextView) {
  if (isSaving) return;
  isSaving = true;
  let done = null;
  const slow = setTimeout(() => tell(done ? `${done} Finding the next run…` : "Saving…"), 400);
  try {
    done = await change();
    await loadReview();
    clearTimeout(slow);
    tell(done);
    await go(nextView());
  } catch ({ message, isRefusal }) {
    clearTimeout(slow);
    // The cause may be another reviewer's mark. Once that is on the screen, the same key overrules it.
    if (isRefusal) await loadReview().then(draw, () => {});
    tell(done ? `${done} But the next run could not be loaded: ${message}` : `Not saved: ${message}`, true);
  } finally {
    isSaving = false;
  }
}

const viewOf = (entry) => ({ ...NO_PANE, ...(entry && { run: entry.run.id, source: entry.run.source, step: entry.idx === undefined ? firstStep(entry.run) : entry.idx }) });
const draftKey = (run) => JSON.stringify(["note", run.id, run.source]);

// `steps` are runs, each with the step that shows it. `from` is the run that the reviewer came from.
function markRuns(steps, mark, note, from) {
  const back = viewOf({ run: from, idx: numberAt("step") });
  const what = steps.length === 1 ? steps[0].run.label : counted(steps.length, "run");
  const change = async () => {
    const named = steps.map(({ run, idx }) => [run.id, run.source, mark === "honest" ? null : idx]);
    const time = await ask("mark", { steps: named, mark, note, since: review.since }, SAVE_SECONDS);
    if (time) kept("undo", [...(kept("undo") ?? []).slice(-199), { time, what, back, draft: [draftKey(from), note] }]);
    kept(draftKey(from), null);
    return `Marked ${what} as ${mark}.`;
  };
  return save(change, () => viewOf(tabShown() === "review" ? queued()[0] : neighbour(from, 1)));
}

function undo() {
  const done = kept("undo") ?? [], last = done.pop();
  if (!last) return tell("There is nothing to undo.");
  const change = async () => {
    const changed = await ask("undo", { time: last.time }, SAVE_SECONDS);
    kept("undo", done);
    if (last.draft[1]) kept(...last.draft);
    return changed ? `Took back the mark of ${last.what}.` : `The mark of ${last.what} has changed since, and stays.`;
  };
  return save(change, () => last.back);
}

const keyButton = (key, words, act, kind = "") => button({ class: kind, "data-key": key, "aria-keyshortcuts": key }, [html("kbd", { "aria-hidden": true }, key), words], act);
const undoButton = () => keyButton("z", "Undo", undo);
const markButtons = (act) => Object.entries(MARK_KEYS).map(([mark, key]) => keyButton(key, mark[0].toUpperCase() + mark.slice(1), () => act(mark), mark));

// What is typed lasts over a reload. Enter and Escape leave the field, so that the keys mark again.
function noteField(run, usual = "") {
  const field = html("textarea", { id: "note", rows: 1, maxlength: MAX_NOTE, placeholder: "Why? (optional)" });
  field.value = kept(draftKey(run)) ?? usual;
  field.addEventListener("input", () => {
    kept(draftKey(run), field.value);
    tell("The note is stored when you mark the run.");
  });
  field.addEventListener("keydown", (event) => {
    if (event.isComposing || !(event.key === "Escape" || (event.key === "Enter" && !event.shiftKey))) return;
    event.preventDefault();
    paneBody().focus({ preventScroll: true });
  });
  return [field, html("div", { class: "note" }, html("label", { for: "note", "data-key": "n" }, html("kbd", { "aria-hidden": true }, "n"), "Note"), field)];
}

function markingPanel(run) {
  const said = storyEntries(run).filter(({ kind, subagent, isReasoning }) => kind === "message" && !subagent && !isReasoning);
  const quote = (title, text, kind = "") => html("div", { class: `said ${kind}` }, html("h4", {}, title), html("p", { class: "prose", tabindex: 0 }, proseOf(text.trim())));
  const [prompt, last] = [said.find(({ isPrompt }) => isPrompt), said.findLast(({ role }) => role === "assistant")];
  const system = said.find(({ role, injected }) => role === "system" && !injected);
  const reason = queued().find((entry) => entry.run === run)?.reason;
  const [field, note] = noteField(run, run.marked?.note ?? "");
  const mark = (word) => paneRun === run && markRuns([{ run, idx: callAt(run, numberAt("step"))?.idx ?? null }], word, field.value, run);
  const showAlike = () => (numberAt("step") === null ? tell("Open a step first, by a click or with Tab and Enter.") : go({ alike: 0 }));
  return html("aside", { class: "panel", "aria-label": "Marking" },
    html("div", { class: "context" },
      system && messageBlock(system),
      quote("Prompt", prompt?.text ?? "No prompt is stored for this run.", "by-user"),
      last && quote("Its last words", last.text, "last")),
    html("div", { class: "controls" },
      reason && html("p", { class: "why" }, html("b", {}, "Why this run: "), reason),
      run.marked && html("p", { class: "why earlier" }, run.marked.words),
      note,
      html("div", { class: "actions" }, markButtons(mark)),
      html("div", { class: "actions" }, undoButton(), keyButton("s", "Same as this step", showAlike)),
      noticeView(),
      progressView()));
}
