// Marks buys under the equity curve, sells over it, and liquidations with a cross on it.

// Counts each kind of trade at each point of a curve. A trade belongs to the first point that is not before it.
export function countTrades(curve, trades) {
  const times = curve.map((point) => Date.parse(point.time));
  const counts = curve.map(() => ({ buy: 0, sell: 0, liquidation: 0 }));
  for (const { time, side, liquidation } of trades) {
    const at = Date.parse(time);
    if (at >= times[0] && at <= times.at(-1)) counts[times.findIndex((t) => t >= at)][liquidation ? "liquidation" : side]++;
  }
  return counts;
}

const triangle = (away) => (ctx, x, y, unit) => {
  ctx.moveTo(x, y + away * unit);
  ctx.lineTo(x - unit, y + 2.7 * away * unit);
  ctx.lineTo(x + unit, y + 2.7 * away * unit);
  ctx.fill();
};

function cross(ctx, x, y, unit) {
  const arm = 1.5 * unit;
  for (const slope of [1, -1]) {
    ctx.moveTo(x - arm, y - slope * arm);
    ctx.lineTo(x + arm, y + slope * arm);
  }
  ctx.lineWidth = 0.75 * unit;
  ctx.stroke();
}

const shapes = { buy: triangle(1), sell: triangle(-1), liquidation: cross };

export function drawMarks(u, counts, colours) {
  const { ctx, data: [times, , equity] } = u;
  ctx.save();
  for (const [kind, draw] of Object.entries(shapes)) {
    ctx.fillStyle = ctx.strokeStyle = colours[kind];
    counts.forEach((count, i) => {
      if (count[kind] === 0 || equity[i] == null) return;
      ctx.beginPath();
      draw(ctx, u.valToPos(times[i], "x", true), u.valToPos(equity[i], "y", true), 4 * devicePixelRatio);
    });
  }
  ctx.restore();
}
