// Scrolls the pane to a step or a message, and back to where its reader was.

const paneBody = () => dialog.querySelector(".body");
const numberAt = (key) => (/^\d+$/.test(view.get(key)) ? Number(view.get(key)) : null);

// Draws a call or a message, and opens the folds around it.
function reachEntry(entry) {
  let node = entry && dialog.querySelector(".story")?.reachEntry(entry);
  while (node?.matches(".group")) node = node.unfold().lastChild.reach((block) => holds(block, entry));
  return node;
}

function showSpot(left, right) {
  dialog.querySelector(".current")?.classList.remove("current");
  const said = numberAt("said") !== null && reachEntry(matchingMessages(left)[numberAt("said")]);
  const call = callAt(left, numberAt("step")) ?? (right && callAt(right, numberAt("versusStep")));
  const step = reachEntry(call)?.querySelector(".step");
  if (step) {
    step.unfold().classList.add("current");
    step.firstChild.focus({ preventScroll: true });
    step.scrollIntoView({ block: "start" });
    const match = step.querySelector(":scope > div mark");
    if (match?.getBoundingClientRect().bottom > paneBody().getBoundingClientRect().bottom) match.scrollIntoView({ block: "center" });
  } else if (said) (said.querySelector(".prose mark") ?? said).scrollIntoView({ block: "center" });
  else dialog.querySelector(".story")?.showParting?.();
  if (history.state?.spot) returnTo(history.state.spot, left, right);
}

// Blocks are drawn as they near the screen, so a place is a call and its distance from the top, and not a number of pixels.
function rememberSpot() {
  const { top } = paneBody()?.getBoundingClientRect() ?? {};
  const node = [...dialog.querySelectorAll(".call")].find((each) => each.checkVisibility() && each.getBoundingClientRect().bottom > top);
  if (!node) return;
  const spot = { place: node.block.run.place, idx: node.block.idx, offset: node.getBoundingClientRect().top - top };
  history.replaceState({ spot }, "");
}

function returnTo({ place, idx, offset }, ...shown) {
  const node = shown.includes(runs[place]) && reachEntry(callAt(runs[place], idx));
  if (node) paneBody().scrollTop += node.getBoundingClientRect().top - paneBody().getBoundingClientRect().top - offset;
}
