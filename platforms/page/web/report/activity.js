// Where the working PEs were busy in each span of time, and the curve of their mean.
"use strict";

/** Each frame's first cycle, its length, and the percentage of it that working PEs were busy. */
function spansOf({ starts, frames, working_pes: workingPes }) {
  const allPes = sum(workingPes);
  return starts.map((start, frame) => {
    const length = (starts[frame + 1] ?? data.cycles) - start;
    return { start, length, busy: (100 * sum(frames[frame])) / (length * allPes) };
  });
}

/** The most uneven frame, which is where a wavefront shows; of equally even ones, the busiest. */
function openingFrame(shares, spans) {
  const candidates = spans.map(({ busy }, frame) => {
    const values = shares[frame].filter((share) => share !== null);
    const mean = sum(values) / values.length;
    // Rounding keeps the noise of floating point from choosing among even frames.
    const spread = Math.round(sum(values.map((share) => (share - mean) ** 2)));
    return { frame, busy, spread };
  });
  candidates.sort((one, other) => other.spread - one.spread || other.busy - one.busy);
  return candidates[0].frame;
}

/** The second dataset marks the chosen moment. `onClick` is given a cycle. */
function busyCurve(spans, onClick) {
  const steps = spans.map(({ start, busy }) => ({ x: start, y: busy }));
  steps.push({ x: data.cycles, y: spans.at(-1).busy });
  const style = { borderWidth: 1.5, pointRadius: 0, pointHoverRadius: 0, clip: false };
  return new Chart(byId("timeline").firstElementChild, {
    type: "line",
    data: {
      datasets: [
        { ...style, data: steps, borderColor: causes.busy.color, stepped: true },
        { ...style, data: [], borderColor: causes.output_full.color },
      ],
    },
    options: {
      plugins: { tooltip: { enabled: false } },
      onClick: (event, _points, chart) => onClick(chart.scales.x.getValueForPixel(event.x)),
      scales: {
        x: {
          type: "linear",
          min: spans[0].start,
          max: data.cycles,
          ticks: { maxRotation: 0, includeBounds: false, precision: 0 },
        },
        y: { min: 0, max: 100, ticks: { stepSize: 50, callback: (value) => `${value}%` } },
      },
    },
  });
}

function showActivity(activity) {
  const spans = spansOf(activity);
  const shares = activity.frames.map((frame, index) =>
    activity.working_pes.map((pes, block) =>
      pes === 0 ? null : (100 * frame[block]) / (pes * spans[index].length),
    ),
  );
  const describe = (share, frame) => {
    const { length } = spans[frame];
    return share === null
      ? "no working PE"
      : `busy for ${readable((share * length) / 100, 10)} of ${quantity(length, "cycle")}`;
  };
  const scale = new ColorScale(0, 100, (share) => `${share}%`);
  const label = "Busy working PEs";
  const gridMap = new GridMap(
    { ...activity, frames: shares },
    { label, scale, describe, height: 330 },
  );

  const player = new Player(byId("activity"), gridMap, (frame) => {
    const { start, length, busy } = spans[frame];
    curve.data.datasets[1].data = [0, 100].map((y) => ({ x: start + length / 2, y }));
    curve.update();
    const last = start + length - 1;
    const cycles =
      length > 1 ? `cycles ${readable(start)} to ${readable(last)}` : `cycle ${readable(start)}`;
    return `${cycles}: ${roughPercent(busy, 100)} busy`;
  });
  const curve = busyCurve(spans, (cycle) => {
    player.seek(Math.max(spans.filter(({ start }) => start <= cycle).length - 1, 0));
    saveControls();
  });
  player.seek(openingFrame(shares, spans));
}
