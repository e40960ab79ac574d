// A feed asks one of the server's routes when told to, and keeps the latest answer or failure.

// Each failure has a kind: "silent" if no answer came, "denied" if the visitor may not ask, and else "fault".
const failure = (kind, message) => Object.assign(new Error(message), { kind });

async function ask(route, query, patience) {
  const silent = () => Promise.reject(failure("silent", "attest is not answering. Is it still running?"));
  const response = await fetch(`api/${route}?` + new URLSearchParams(query), { signal: AbortSignal.timeout(patience) }).catch(silent);
  const text = await response.text().catch(silent);
  if (response.status === 401) throw failure("denied", "You are signed out.");
  let answer;
  try {
    answer = JSON.parse(text);
  } catch {
    throw failure("fault", `The server answered with status ${response.status} and no figures.`);
  }
  if (answer.reason) throw failure(response.status === 403 ? "denied" : "fault", answer.reason);
  return answer;
}

// `stamp` describes the account at the moment of asking, so that an answer can be known to be behind it.
export function createFeed(route, { query, stamp, patience, show, settled }) {
  const feed = { answer: null, error: null, stamp: null, answeredAt: 0, took: 0, busy: false };
  feed.refresh = async () => {
    if (feed.busy) return;
    const [began, asked] = [Date.now(), stamp()];
    feed.busy = true;
    try {
      const answer = await ask(route, query(), patience);
      Object.assign(feed, { answer, error: null, stamp: asked, answeredAt: Date.now() });
      show(answer);
    } catch (error) {
      feed.error = error;
    }
    Object.assign(feed, { busy: false, took: Date.now() - began });
    settled(feed);
  };
  return feed;
}
