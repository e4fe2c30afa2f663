// This tab's state. A change takes effect only after the server has replayed the game with it.

import { ask } from "./api.js";
import { tell } from "./messages.js";
import { movesLost, newRecord, positionOf, resultOf } from "./record.js";
import { keepGame, keepTab } from "./storage.js";

export const session = {
  overview: null, // what the server offers
  rules: null, // its description of the game
  view: null, // and of the position shown
  state: null,
};

const listeners = [];
let changes = Promise.resolve();
let wasStored = true;

export const listen = (listener) => listeners.push(listener);

export const isAtEnd = () => session.view.at === session.view.moves.length;

export const seatAt = (ply) => session.view.turns[ply] ?? session.view.turns.at(-1);

// A roll is among the moves, but is no ply.
export const pliesTo = (at, { rolls } = session.view) => at - rolls.filter((roll) => roll < at).length;

// A pass is no decision, so a person's is made for them.
export const mustPass = () =>
  isAtEnd() && !session.state.paused && session.view.legal[0]?.text === "pass";

// Nor is a roll. Looking back, or in a pause, a person may choose its outcome.
export const mustRoll = () =>
  isAtEnd() && !session.state.paused && session.view.rolls.includes(session.view.at);

const inOrder = (keys) => JSON.stringify(keys, Object.keys(keys).sort());

// Whether a seat still holds the agent whose wins a series has counted.
export const sitsFor = (seat, tally) =>
  !seat.isPerson && inOrder(seat.agent) === inOrder(tally.agent);

export const newAgent = () => ({
  depth: 4,
  time_limit: 2,
  ordering: "tt+history-ads",
  library: true,
  book: true,
});

export const newState = (game) => ({
  firstGame: game,
  record: newRecord(game),
  at: null, // the number of moves shown; null follows the game
  seats: [],
  paused: false,
  flipped: false,
  pace: 400,
  series: null,
  tab: "play",
  comparison: null, // the keys of Inspect's two subjects
  shelf: {}, // by name, the table of each game that has been left for another
  known: [], // the games whose rules have been folded away
});

// All that belongs to one game.
export function tableOf({ record, at, seats, paused, flipped, series, comparison }) {
  return { record, at, seats, paused, flipped, series, comparison };
}

const viewOf = ({ record, at, flipped }) => ({
  ...positionOf(record),
  claim: record.claim,
  at,
  flipped,
});

// Changes are made one after another. `edit` gives the keys to replace, or null for none.
export function change(edit) {
  const done = changes.then(async () => {
    const edited = edit(session.state);
    if (edited) await adopt({ ...session.state, ...edited }, edited);
  });
  changes = done.catch(() => {});
  return done;
}

// A series goes on only while its agents play its games by themselves. Its score stays.
function isDisturbed({ series, record, seats }, old) {
  if (!series?.running || series !== old?.series) return false;
  const isSameGame = record.id === old.record.id && record.game === old.record.game;
  const areSeated = series.tallies.every((tally, seat) => sitsFor(seats[seat], tally));
  return !isSameGame || !areSeated || movesLost(old.record, record) > 0 || record.claim !== null;
}

function namesOf({ record, seats }, rules) {
  const inFile = (seat) => record.tags[rules.seats[seat].name] ?? "";
  return seats.map(({ name }, seat) => (record.isLoaded ? inFile(seat) : name));
}

async function adopt(state, edited) {
  const { state: old } = session;
  const isSameGame = state.record.game === old?.record.game;
  const rules = isSameGame ? session.rules : await ask("game", { game: state.record.game });
  if (old && rules.name !== session.rules.name) {
    const waiting = { ...state.shelf[rules.name], ...edited };
    const { seats = [], comparison = null, flipped = false, series = null } = waiting;
    const shelf = { ...state.shelf, [session.rules.name]: tableOf(old) };
    Object.assign(state, { seats, comparison, flipped, series, shelf });
  }
  if (rules.seats.length !== state.series?.tallies.length) state.series = null;
  const isSameView = old && JSON.stringify(viewOf(state)) === JSON.stringify(viewOf(old));
  const view = isSameView ? session.view : await ask("view", viewOf(state));

  if (!isSameView) state.record = { ...state.record, game: rules.spec, moves: view.moves };
  if (state.at >= view.moves.length) state.at = null;
  state.seats = rules.seats.map(
    (_, seat) => state.seats[seat] ?? { name: "", isPerson: seat === 0, agent: newAgent() },
  );
  if (!state.record.names) state.record = { ...state.record, names: namesOf(state, rules) };
  if (isDisturbed(state, old)) state.series = { ...state.series, running: false };
  Object.assign(session, { state, rules, view });

  const { record, seats, series } = state;
  const result = view.outcome && resultOf(view.outcome, rules.seats);
  const isNews = !series?.running && (record !== old?.record || edited.seats || edited.series);
  const course = { result, length: pliesTo(view.moves.length), lately: view.names.slice(-6) };
  const isListed = !isNews || keepGame({ record, seats, ...course });
  const isStored = keepTab(state) && isListed;
  if (wasStored && !isStored) tell("This browser does not store the game: save it before you go.");
  wasStored = isStored;
  for (const listener of listeners) listener();
}

export const beginGame = (record, more = {}) =>
  change(() => ({ record, at: null, paused: false, ...more }));
