// Marks buys under the equity curve, and sells over it.

// Counts the buys and sells at each point of a curve. A trade belongs to the first point that is not before it.
export function countTrades(curve, trades) {
  const times = curve.map((point) => Date.parse(point.time));
  const counts = curve.map(() => ({ buy: 0, sell: 0 }));
  for (const { time, side } of trades) {
    const at = Date.parse(time);
    if (at >= times[0] && at <= times.at(-1)) counts[times.findIndex((t) => t >= at)][side]++;
  }
  return counts;
}

export function drawMarks(u, counts, colours) {
  const { ctx, data: [times, , equity] } = u;
  const unit = 4 * devicePixelRatio;
  ctx.save();
  for (const [side, away] of [["buy", unit], ["sell", -unit]]) {
    ctx.fillStyle = colours[side];
    counts.forEach((count, i) => {
      if (count[side] === 0 || equity[i] == null) return;
      const [x, y] = [u.valToPos(times[i], "x", true), u.valToPos(equity[i], "y", true)];
      ctx.beginPath();
      ctx.moveTo(x, y + away);
      ctx.lineTo(x - unit, y + 2.7 * away);
      ctx.lineTo(x + unit, y + 2.7 * away);
      ctx.fill();
    });
  }
  ctx.restore();
}
