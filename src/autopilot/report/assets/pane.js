// The pane in front, which holds one run or two.

const dialog = byId("run");
const PAUSE_MS = 250;
let paneShown = null;
let paneRuns = [];
let paneRun = null; // the one run that is on the screen, once it is

const paneAlert = (title, words) => ({ title, content: [html("p", { role: "alert" }, words)] });

async function paneParts(names) {
  const found = names.map(([id, source]) => runNamed(id, source));
  const [left, right] = found;
  if (found.includes(undefined)) {
    const [id] = names[found.indexOf(undefined)];
    const why = "It may have been left out when the report was written, or the link may be for another report.";
    return paneAlert("Run not found", `This report has no run “${id}”. ${why}`);
  }
  try {
    await loadTexts(found);
    if (isServed && view.has("alike")) return await alikePane(left);
  } catch ({ message }) {
    return paneAlert(left.label, `This run could not be loaded: ${message}`);
  }
  if (right) return { title: left.task !== null && left.task === right.task ? left.task : "Two runs", content: sidesPane(left, right), found };
  const picture = strip(left, Math.max(left.steps.length, 1));
  return { title: left.label, picture, content: runPane(left), found, side: isServed && markingPanel(left) };
}

// The run before or after this one, in the list behind the pane.
function neighbour(run, way) {
  const place = listedRuns.findIndex((each) => each.run === run);
  return place < 0 && way < 0 ? undefined : listedRuns[place + way];
}

// A run that fails to load says so when it is opened.
function readAhead(run) {
  const place = listedRuns.findIndex((each) => each.run === run);
  loadTexts(listedRuns.slice(place + 1, place + 9).map((each) => each.run)).catch(() => {});
}

function neighbourLinks(run) {
  return [[-1, "Previous", "k"], [1, "Next", "j"]].map(([way, words, key]) => {
    const other = neighbour(run, way);
    return html("a", { class: "button", "data-key": key, title: `${words} run (${key})`, ...(other ? { href: linkTo(other.run, other.idx) } : { "aria-disabled": true }) }, words);
  });
}

async function drawPane() {
  const keys = [["run", "source"], ["versus", "versusSource"]].filter(([id]) => view.has(id));
  const names = view.has("run") ? keys.map((pair) => pair.map((key) => view.get(key))) : [];
  if (!names.length) {
    paneShown = paneRun = null;
    return dialog.close();
  }
  const asked = view, wanted = JSON.stringify([names, view.get("q"), view.get("in"), view.has("alike") && [view.get("alike"), view.get("step")], markChanges]);
  if (wanted !== paneShown) {
    paneShown = paneRun = null;
    const { title, picture, content, found = [], side } = await paneParts(names);
    if (view !== asked) return;
    paneRuns = found;
    paneRun = found.length === 1 ? found[0] : null;
    const about = paneRun && html("small", { class: "muted" }, [paneRun.task, paneRun.variant ?? paneRun.model].filter(Boolean).join(" · "));
    const heading = html("div", { class: "heading" }, html("h2", { id: "run-title" }, title), about);
    const bar = html("div", { class: "bar" }, heading, paneRun && [markBadge(paneRun), ...neighbourLinks(paneRun)], button({}, "Close", () => go(NO_PANE)));
    const body = html("div", { class: "body", tabindex: -1 }, content.flat(Infinity));
    body.addEventListener("scrollend", () => body.isConnected && view.has("run") && rememberSpot());
    dialog.replaceChildren(html("div", { class: "top" }, bar, picture), body, side || "");
    dialog.className = names.length > 1 ? "wide" : side ? "marking" : "";
    if (!dialog.open) dialog.showModal();
    body.focus({ preventScroll: true });
    if (found.length) paneShown = wanted;
    if (paneRun) readAhead(paneRun);
  }
  if (paneRuns.length) showSpot(...paneRuns);
}

function watchPane() {
  // A drag that selects text may end on the backdrop. Only a click that starts there too closes the pane.
  let pressed, released;
  dialog.addEventListener("pointerdown", ({ target }) => (pressed = target));
  dialog.addEventListener("pointerup", ({ target }) => (released = target));
  dialog.addEventListener("click", () => pressed === dialog && released === dialog && go(NO_PANE));
  dialog.addEventListener("cancel", (event) => {
    event.preventDefault();
    go(NO_PANE);
  });
  // Keys scroll the pane, also after a click on its title bar.
  dialog.addEventListener("keydown", ({ key, target }) => {
    if (/^(Page|Arrow|Home|End)/.test(key) && !target.closest(".body, .panel")) paneBody().focus({ preventScroll: true });
  });
  // A letter presses the control that bears it. A key that is held, tapped twice or part of a word must mark no run unseen.
  let lastLetter = -Infinity;
  document.addEventListener("keydown", (event) => {
    const { key, target, repeat, ctrlKey, metaKey, altKey } = event;
    if (repeat || ctrlKey || metaKey || altKey || !/^[a-z]$/i.test(key) || target.matches("textarea, select, [type=search]")) return;
    const control = (dialog.open ? dialog : document).querySelector(`:is(a, button, label)[data-key=${key.toLowerCase()}]`);
    const isHasty = event.timeStamp - lastLetter < PAUSE_MS;
    lastLetter = event.timeStamp;
    if (!control?.checkVisibility()) return;
    event.preventDefault();
    if (!isHasty || !Object.values(MARK_KEYS).includes(control.dataset.key)) control.click();
    else if (!isSaving) tell("That key came too soon after another, and marked nothing.");
  });
}
