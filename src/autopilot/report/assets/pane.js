// The pane in front, which holds one run or two.

const dialog = byId("run");
let paneShown = null;

function runNamed(id, source) {
  return runs.find((run) => run.id === id && (source === null || run.source === source));
}

function paneParts(names) {
  const found = names.map(([id, source]) => runNamed(id, source));
  const [left, right] = found;
  if (found.includes(undefined)) {
    const [id] = names[found.indexOf(undefined)];
    const why = "It may have been left out when the report was written, or the link may be for another report.";
    return ["Run not found", null, [html("p", { role: "alert" }, `This report has no run “${id}”. ${why}`)]];
  }
  if (right) return [left.task !== null && left.task === right.task ? left.task : "Two runs", null, sidesPane(left, right)];
  return [left.label, strip(left, Math.max(left.steps.length, 1)), runPane(left)];
}

function drawPane() {
  const keys = [["run", "source"], ["versus", "versusSource"]].filter(([id]) => view.has(id));
  const names = view.has("run") ? keys.map((pair) => pair.map((key) => view.get(key))) : [];
  if (!names.length) {
    paneShown = null;
    return dialog.close();
  }
  const wanted = JSON.stringify([names, view.get("q"), view.get("in")]);
  if (wanted !== paneShown) {
    const [title, picture, content] = paneParts(names);
    const close = html("button", { type: "button" }, "Close");
    close.addEventListener("click", () => go(NO_PANE));
    const bar = html("div", { class: "bar" }, html("h2", { id: "run-title" }, title), close);
    const body = html("div", { class: "body", tabindex: -1 }, content.flat(Infinity));
    dialog.replaceChildren(html("div", { class: "top" }, bar, picture), body);
    dialog.classList.toggle("wide", names.length > 1);
    if (!dialog.open) dialog.showModal();
    body.focus({ preventScroll: true });
    paneShown = wanted;
  }
  if (names.every((name) => runNamed(...name))) showStep(/^\d+$/.test(view.get("step")) ? Number(view.get("step")) : null);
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
    const body = dialog.querySelector(".body");
    if (/^(Page|Arrow|Home|End)/.test(key) && !body.contains(target)) body.focus({ preventScroll: true });
  });
}
