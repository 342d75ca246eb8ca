// The address holds the whole view, so Back, reload and a shared link all show the same page.

const NO_SPOT = { step: null, versusStep: null, said: null };
const NO_PANE = { run: null, source: null, versus: null, versusSource: null, alike: null, ...NO_SPOT };
let view = new URLSearchParams();

function addressWith(changes) {
  const address = new URLSearchParams(view);
  for (const [key, value] of Object.entries(changes)) {
    if (value === null || value === "") address.delete(key);
    else address.set(key, value);
  }
  return `#${address}`;
}

// A reviewer starts at a run's gravest finding, and the reader of a report at its top.
const firstStep = (run) => (isServed ? run.findings : []).filter(gravity).sort((a, b) => gravity(b) - gravity(a))[0]?.idx ?? null;
const linkTo = (run, idx = firstStep(run)) => addressWith({ ...NO_PANE, run: run.id, source: run.source, step: idx });
const linkToSides = (left, right) =>
  addressWith({ ...NO_PANE, run: left.id, source: left.source, versus: right.id, versusSource: right.source });

function followAddress() {
  view = new URLSearchParams(location.hash.slice(1));
  return draw();
}

function go(changes, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", addressWith(changes));
  return followAddress();
}

// A link to the address that is already open makes no event of its own.
function watchLinks() {
  addEventListener("hashchange", followAddress);
  document.addEventListener("click", (event) => {
    if (event.target.closest("a")?.href !== location.href || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    go({}, { replace: true });
  });
}

// For what is on the screen already.
function note(changes) {
  history.replaceState(history.state, "", addressWith(changes));
  view = new URLSearchParams(location.hash.slice(1));
}
