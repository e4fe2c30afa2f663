// Many games between the agents, who move on one seat after each. The score follows them.

import { $, action, complain, count, html, put, whenChanged } from "./dom.js";
import { describeAgent } from "./seats.js";
import { chance, change, isAtEnd, listen, newRecord, session } from "./session.js";

const rotated = (list) => [list.at(-1), ...list.slice(0, -1)];

const nextRecord = ({ game, start }) => newRecord(game, { start });

$("series-form").onsubmit = action(() =>
  change(({ record, seats }) => ({
    record: nextRecord(record),
    at: null,
    paused: false,
    seats: seats.map((seat) => ({ ...seat, isPerson: false })),
    series: {
      running: true,
      games: $("series-games").valueAsNumber,
      opening: $("series-opening").valueAsNumber,
      seed: chance(),
      played: 0,
      draws: 0,
      tallies: seats.map((_, number) => ({ number, wins: 0 })), // by seat, like `seats`
    },
  })),
);

$("series-stop").onclick = action(() =>
  change(({ series }) => ({ series: { ...series, running: false }, paused: true })),
);

$("pace").onchange = action(() => change(() => ({ pace: Number($("pace").value) })));

function score({ record, seats, series, paused }) {
  const { outcome } = session.view;
  if (!series?.running || !outcome || paused || !isAtEnd()) return null;
  const tallies = series.tallies.map((tally, seat) => ({
    ...tally,
    wins: tally.wins + (seat === outcome.winner),
  }));
  const played = series.played + 1;
  const scored = { ...series, played, tallies, draws: series.draws + (outcome.winner === null) };
  if (played === series.games) return { series: { ...scored, running: false } };
  return {
    record: nextRecord(record),
    seats: rotated(seats),
    series: { ...scored, tallies: rotated(tallies) },
  };
}

const showScore = whenChanged((series, seats) => {
  if (!series) return put($("score"));
  const { games, played, draws, tallies } = series;
  const rows = tallies.map(({ number, wins }, seat) => ({ number, wins, seat }));
  const cells = ({ number, wins, seat }) => [
    seats[seat].name || `${number + 1}: ${describeAgent(seats[seat].agent)}`,
    session.rules.seats[seat].name,
    wins,
    played ? `${Math.round((100 * (wins + draws / seats.length)) / played)}%` : "",
  ];
  const row = (tag, texts) =>
    html(
      "tr",
      {},
      texts.map((text) => html(tag, {}, String(text))),
    );
  $("series-panel").open = true;
  put(
    $("score"),
    html("caption", {}, `${played} of ${count(games, "game")} played, ${draws} drawn`),
    row("th", ["agent", "seat now", "wins", "score"]),
    rows.toSorted((a, b) => a.number - b.number).map((each) => row("td", cells(each))),
  );
});

listen(() => {
  const { series, seats, pace, record } = session.state;
  showScore(series, seats);
  $("pace").value = pace;
  $("series-start").hidden = Boolean(series?.running);
  $("series-stop").hidden = !series?.running;
  if (score(session.state)) {
    const goOn = () => change((state) => state.record.id === record.id && score(state));
    setTimeout(() => goOn().catch(complain), 3 * pace);
  }
});
