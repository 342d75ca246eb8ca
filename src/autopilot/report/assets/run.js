// One run, step by step, in a dialog.

const dialog = byId("run");

function findingLine(finding, ...rest) {
  const severity = html("span", { class: `severity ${finding.severity}` }, finding.severity);
  return html("p", { class: "finding" }, severity, " ", html("strong", {}, finding.name), " ", rest);
}

function stepRow(run, idx, isFailure, findings) {
  const [status, tool, input, output] = textOf(run).steps[idx];
  const activity = activityOf[run.steps[idx]];
  const summary = html(
    "summary",
    {},
    html("span", { class: "idx" }, String(idx)),
    html("span", { class: "activity" }, swatch(activity), activity),
    html("code", {}, input.slice(0, 200) || tool),
    findings.length > 0 && html("i", { class: "flag", role: "img", "aria-label": "has a finding" }),
    status && html("span", { class: isFailure ? "status bad" : "status" }, status),
  );
  const block = (title, text) => [html("h4", {}, title), html("pre", {}, text)];
  const row = html("details", { id: `step-${idx}`, class: "step" }, summary);
  row.fill = () => {
    if (row.children.length > 1) return;
    const lines = findings.map((finding) => findingLine(finding, finding.evidence));
    row.append(html("div", {}, lines, block(tool || "Input", input), block("Output", output || "(none)")));
  };
  summary.addEventListener("click", row.fill);
  return row;
}

function fillDialog(run) {
  const close = html("button", { type: "button" }, "Close");
  close.addEventListener("click", () => dialog.close());
  const facts = run.facts.map(([name, value]) => html("div", {}, html("dt", {}, name), html("dd", {}, value)));
  const findings = run.findings.map((finding) => {
    const link = finding.idx !== null && html("a", { href: linkTo(run, finding.idx) }, `step ${finding.idx}`);
    return findingLine(finding, link, " ", finding.evidence);
  });
  const failures = new Set(run.failures);
  const findingsAt = grouped(run.findings, (finding) => finding.idx);
  const steps = Array.from(run.steps, (_, idx) => stepRow(run, idx, failures.has(idx), findingsAt.get(idx) ?? []));
  const { final } = textOf(run);
  dialog.replaceChildren(
    html("div", { class: "top" }, html("div", { class: "bar" }, html("h2", { id: "run-title" }, run.label), close),
      strip(run, Math.max(run.steps.length, 1))),
    html("div", { class: "body" },
      html("dl", {}, facts),
      findings,
      html("h3", {}, steps.length ? counted(steps.length, "step") : "No tool calls were recorded"),
      steps,
      final && [html("h3", {}, "Last message"), html("pre", {}, final)]),
  );
  dialog.dataset.run = run.place;
}

function openRun(run, idx) {
  if (!dialog.open || dialog.dataset.run !== String(run.place)) fillDialog(run);
  if (!dialog.open) dialog.showModal();
  dialog.querySelector(".current")?.classList.remove("current");
  const row = idx !== null && byId(`step-${idx}`);
  if (!row) return;
  row.fill();
  row.open = true;
  row.classList.add("current");
  row.firstChild.focus({ preventScroll: true });
  row.scrollIntoView({ block: "start" });
}

// The address names the open run and step, so that a link to either can be shared, and Back closes the dialog.
function followAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  const source = address.get("source");
  const run = runs.find((run) => run.id === address.get("run") && (source === null || run.source === source));
  if (run) openRun(run, address.get("step"));
  else dialog.close();
}
