// Many games between the agents, who move on one seat after each. The score follows them.

import { ask } from "./api.js";
import { $ } from "./dom.js";
import { action, complain, tell } from "./messages.js";
import { chance, newRecord, positionOf } from "./record.js";
import { change, isAtEnd, listen, pliesTo, session } from "./session.js";

const UNPLAYED = "This game ended before an agent had moved, so the series stops. Choose fewer random plies.";

const rotated = (list) => [list.at(-1), ...list.slice(0, -1)];

const nextRecord = ({ game, start }) => newRecord(game, { start });

$("series-form").onsubmit = action(async () => {
  const { outcome } = await ask("view", positionOf(session.state.record, 0));
  if (outcome) throw new Error("This game is over at its start. Restart, or set up another.");
  await change(({ record, seats }) => ({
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
      tallies: seats.map(({ name, agent }, number) => ({ number, name, agent, wins: 0 })), // by seat
    },
  }));
});

$("series-stop").onclick = action(() =>
  change(({ series }) => ({ series: { ...series, running: false }, paused: true })),
);

$("pace").onchange = action(() => change(() => ({ pace: Number($("pace").value) })));

const isUnplayed = ({ opening }) => pliesTo(session.view.moves.length) <= opening;

function score({ record, seats, series, paused }) {
  const { outcome } = session.view;
  if (!series?.running || !outcome || paused || !isAtEnd()) return null;
  if (isUnplayed(series)) return { series: { ...series, running: false } };
  const tallies = series.tallies.map((tally, seat) => ({
    ...tally,
    name: seats[seat].name,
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

listen(() => {
  const { series, pace, record } = session.state;
  $("pace").value = pace;
  $("series-start").hidden = Boolean(series?.running);
  $("series-stop").hidden = !series?.running;
  if (score(session.state)) {
    if (isUnplayed(series)) tell(UNPLAYED, "fault");
    const goOn = () => change((state) => state.record.id === record.id && score(state));
    setTimeout(() => goOn().catch(complain), 3 * pace);
  }
});
