// Draws equity against holding, with the drawdown under it and one cursor for both.

import { byId, el, fill } from "./dom.js";
import { cents, counted, fullTime, percent, quantity } from "./format.js";
import { countTrades, drawMarks } from "./marks.js";

// An overview has no more marks than this.
const mostMarks = 500;

const frame = byId("charts");
let shown = { curve: [], held: "" };
let trades = [];
// The buys, sells and liquidations at each point of the curve.
let counts = [];
let plots = [];
// The point under the cursor, or null for the last.
let index = null;

const colour = (name) => () => getComputedStyle(frame).getPropertyValue(`--${name}`);

function axis(options) {
  return { stroke: colour("muted"), font: "12px system-ui, sans-serif", ticks: { show: false }, grid: { stroke: colour("line"), width: 1 }, ...options };
}

// Each row is the least step in seconds and a tick's label.
const timeLabels = [[28 * 86400, "{MMM} {YYYY}"], [86400, "{D} {MMM}"], [60, "{HH}:{mm}"], [0.001, "{HH}:{mm}:{ss}"]];

function plot(id, { height, series, axes, range, draw }) {
  return new uPlot({
    // The right edge has room for half of the longest date, which is centred on its tick.
    width: frame.clientWidth, height, axes, legend: { show: false }, padding: [12, 34, draw ? 12 : 6, 0],
    series: [{}, ...series.map((line) => ({ ...line, points: { show: false } }))],
    scales: range && { y: { range } },
    tzDate: (seconds) => uPlot.tzDate(new Date(seconds * 1000), "Etc/UTC"),
    cursor: { y: false, drag: { x: false }, sync: { key: "time" }, points: { size: 7, fill: (u, i) => u.series[i].stroke() } },
    hooks: { setCursor: [(u) => read(u.cursor.idx)], draw: draw ? [draw] : [] },
  }, [], byId(id));
}

function makePlots() {
  // Both value axes are as wide as the longest label of equity, which is drawn first, so that the plots line up.
  let width;
  const fitLabels = (_, labels) => (width = 22 + 7 * Math.max(6, ...(labels ?? []).map((label) => label.length)));
  const valueAxis = (format, space, size) => axis({ size, space, values: (_, ticks) => ticks.map(format) });
  return [
    plot("equity-chart", {
      height: 240,
      series: [{ stroke: colour("hold"), width: 1.5 }, { stroke: colour("accent"), width: 2 }],
      axes: [{ show: false }, valueAxis(quantity, 40, fitLabels)],
      draw: (u) => drawMarks(u, counts, { buy: colour("good")(), sell: colour("bad")(), liquidation: colour("text")() }),
    }),
    plot("drawdown-chart", {
      height: 104,
      series: [{ stroke: colour("bad"), fill: colour("bad-wash"), width: 1 }],
      axes: [axis({ size: 28, space: 80, grid: { show: false }, values: timeLabels }), valueAxis((tick) => `${quantity(tick)}%`, 22, () => width)],
      range: (_, deepest) => [Math.min(deepest * 1.1, -0.1), 0],
    }),
  ];
}

function read(at) {
  index = at ?? null;
  const point = shown.curve[index] ?? shown.curve.at(-1);
  const item = (kind, name, value) => el(`span.key.${kind}`, `${name} `, el("strong", value));
  // Away from the cursor, the key counts all the marks.
  const marked = (side) => (counts[index] ? [counts[index]] : counts).reduce((sum, count) => sum + count[side], 0);
  const mark = (side) => marked(side) > 0 && el(`span.mark.${side}`, counted(marked(side), side));
  const isCut = index === null && trades.length >= mostMarks && Date.parse(trades.at(-1).time) > Date.parse(shown.curve[0].time);
  fill("readout",
    item("equity", "This account", cents(point.equity)), item("hold", `Holding ${shown.held}`, cents(point.hold)),
    item("drawdown", "Drawdown", percent(point.drawdown_pct)),
    mark("buy"), mark("sell"), mark("liquidation"), isCut && el("span.muted", "the latest only"), el("time", fullTime(point.time)));
}

export function showCurve(curve, held) {
  shown = { curve, held };
  counts = countTrades(curve, trades);
  frame.hidden = curve.at(-1).time === curve[0].time;
  if (plots.length === 0) plots = makePlots();
  const column = (name, sign = 1) => curve.map((point) => (point[name] === null ? null : sign * point[name]));
  const times = curve.map((point) => Date.parse(point.time) / 1000);
  plots[0].setData([times, column("hold"), column("equity")]);
  plots[1].setData([times, column("drawdown_pct", -1)]);
  read(index);
}

export function showMarks(marks) {
  trades = marks;
  if (plots.length > 0) showCurve(shown.curve, shown.held);
}

function moveCursor(to) {
  for (const u of plots) u.setCursor({ left: to === null ? -10 : u.valToPos(u.data[0][to], "x"), top: 1 });
  read(to);
}

frame.addEventListener("keydown", (event) => {
  const last = shown.curve.length - 1;
  const step = { ArrowLeft: -1, ArrowRight: 1, PageUp: -20, PageDown: 20, Home: -last, End: last }[event.key];
  if (!step || event.altKey || event.metaKey) return;
  event.preventDefault();
  moveCursor(Math.max(0, Math.min(last, (index ?? last) + step)));
});
// The readout is spoken only to someone who is stepping through it.
frame.addEventListener("focus", () => (byId("readout").ariaLive = "polite"));
frame.addEventListener("blur", () => {
  byId("readout").ariaLive = "off";
  moveCursor(null);
});

new ResizeObserver(() => plots.forEach((u) => u.setSize({ width: frame.clientWidth, height: u.height }))).observe(frame);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => plots.forEach((u) => u.redraw()));
