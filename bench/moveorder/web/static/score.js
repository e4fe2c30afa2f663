// The table of a series' score. Each row is for the agent that played, whoever has its seat now.

import { $, count, html, put, whenChanged } from "./dom.js";
import { describeAgent } from "./seats.js";
import { listen, session, sitsFor } from "./session.js";

// In tenths of a percent. Those that rounding cuts most go up, so that they add up to the whole.
function shares(points, total) {
  const exact = points.map((each) => (1000 * each) / total);
  const rounded = exact.map(Math.floor);
  const byLoss = [...exact.keys()].sort((a, b) => (exact[b] % 1) - (exact[a] % 1));
  const spare = rounded.reduce((rest, each) => rest - each, 1000);
  return rounded.map((each, at) => each + byLoss.slice(0, spare).includes(at));
}

const row = (tag, texts) => html("tr", {}, ...texts.map((text) => html(tag, {}, String(text))));

const show = whenChanged((series, seats) => {
  if (!series) return put($("score"));
  const { games, played, draws, tallies } = series;
  const points = tallies.map(({ wins }) => wins * tallies.length + draws);
  const tenths = shares(points, played * tallies.length);
  const rows = [];
  tallies.forEach((tally, seat) => {
    const isSeated = sitsFor(seats[seat], tally);
    rows[tally.number] = row("td", [
      (isSeated ? seats[seat] : tally).name || `${tally.number + 1}: ${describeAgent(tally.agent)}`,
      isSeated ? session.rules.seats[seat].name : "none",
      tally.wins,
      played ? `${tenths[seat] / 10}%` : "",
    ]);
  });
  put(
    $("score"),
    html("caption", {}, `${played} of ${count(games, "game")} played, ${draws} drawn`),
    row("th", ["agent", "seat now", "wins", "score"]),
    rows,
  );
});

const unfold = whenChanged((seed) => {
  if (seed !== undefined) $("series-panel").open = true;
});

listen(() => {
  const { series, seats } = session.state;
  show(series, seats);
  unfold(series?.seed);
});
