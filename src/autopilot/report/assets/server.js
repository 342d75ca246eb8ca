// `autopilot review` serves this page without the runs' texts and the summary, and answers for them.

const isServed = Boolean(byId("review"));
const SILENCE = "the server did not answer. If it has stopped, start autopilot review again and open the address that it prints.";

async function ask(question, details = {}, seconds = 600) {
  const body = JSON.stringify({ ask: question, ...details }, (_, value) => value?.toWellFormed?.() ?? value);
  let reply, text;
  try {
    reply = await fetch(location.pathname + location.search, { method: "POST", body, signal: AbortSignal.timeout(1000 * seconds) });
    text = await reply.text();
  } catch {
    throw new Error(SILENCE);
  }
  if (!reply.ok) throw Object.assign(new Error(text), { isRefusal: true });
  return JSON.parse(text);
}

// What this browser tab keeps over a reload. A page that may not store anything goes without.
function kept(key, ...value) {
  try {
    if (value.length) sessionStorage.setItem(key, JSON.stringify(value[0]));
    return JSON.parse(sessionStorage.getItem(key));
  } catch {
    return value[0] ?? null;
  }
}
