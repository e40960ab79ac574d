// Says what to do next when there is no account, or no trade.

import { byId, el, fill, link } from "./dom.js";

const connect = ["Connect an agent", "attest setup --help"];
const demo = ["Or see a made-up month", "attest demo --dashboard --listen :0"];

function show(title, text, steps) {
  const step = ([what, command]) => el("div", el("dt", what), el("dd", el("code", command)));
  fill("welcome", el("h1", title), text && el("p", text), steps.length > 0 && el("dl.steps", steps.map(step)));
}

export function showWelcome({ account, isOwner, isSaved }, { market, replay, finished, run }) {
  const title = run > 1 ? `No trades yet in run ${run}` : "No trades yet";
  if (finished && run === 1) return show("No trades", "The replay ended before this account made one.", []);
  if (isSaved) return show(title, "", []);
  const flag = account === "default" ? "" : ` --account ${account}`;
  const [anyOne, example] = market === "stocks" ? ["TICKER", "SPY"] : ["COIN", "BTC"];
  const steps = [
    connect,
    ["Or place an order yourself", `attest buy ${replay ? anyOne : example} --usd 500${flag}`],
    replay ? ["Then move the clock", `attest advance 1d${flag}`] : demo,
  ];
  const text = run > 1
    ? ["The account was reset. ", link({ account, last: "earlier" }, "See how it did before that"), "."]
    : "Once this account trades, this page shows how it does against simply holding.";
  show(title, text, isOwner && !finished ? steps : []);
}

export function showNoAccount({ account }, names) {
  for (const id of ["result", "details"]) byId(id).hidden = true;
  for (const id of ["identity", "updated"]) fill(id);
  byId("welcome").hidden = false;
  if (names.length > 0) return show(`There is no account named ${account}`, link({}, "Open one that exists"), []);
  show("No accounts yet", "The first order opens one, and this page then shows how it does against simply holding.",
    [connect, ["Or place an order yourself", "attest buy BTC --usd 500"], demo]);
}
