// This tab's state. A change takes effect only after the server has replayed the game with it.

import { ask } from "./api.js";
import { tell } from "./dom.js";
import { keepGame, keepTab } from "./storage.js";

export const session = {
  overview: null, // what the server offers
  rules: null, // its description of the game
  view: null, // and of the position shown
  state: null,
};

const listeners = [];
let changes = Promise.resolve();

export const listen = (listener) => listeners.push(listener);

export const chance = () => Math.floor(Math.random() * 2 ** 31);

export const positionOf = ({ game, start, moves }, at) => ({
  game,
  start,
  moves: moves.slice(0, at),
});

export const isAtEnd = () => session.view.at === session.view.moves.length;

export const seatAt = (ply) => (session.view.first_turn + ply) % session.rules.seats.length;

// `efforts` has an entry for each move played here: its source and its milliseconds.
export const newRecord = (game, given = {}) => ({
  id: chance(),
  game,
  start: null,
  moves: [],
  efforts: [],
  comments: {},
  tags: {},
  claim: null,
  taught: false,
  ...given,
});

export const newAgent = () => ({
  depth: 4,
  time_limit: 2,
  ordering: "tt+history-ads",
  library: true,
  book: true,
});

export const newState = (game) => ({
  record: newRecord(game),
  at: null, // the number of moves shown; null follows the game
  seats: [],
  paused: false,
  flipped: false,
  pace: 400,
  series: null,
  tab: "play",
  comparison: null,
});

export function shortened(record, plies) {
  const comments = Object.entries(record.comments).filter(([played]) => played <= plies);
  return {
    ...record,
    moves: record.moves.slice(0, plies),
    efforts: record.efforts.slice(0, plies),
    comments: Object.fromEntries(comments),
    claim: null,
    taught: false,
  };
}

export function extended(record, plies, move, effort) {
  const { moves, efforts, ...rest } = shortened(record, plies);
  return {
    ...rest,
    moves: [...moves, move],
    efforts: [...moves.map((_, ply) => efforts[ply] ?? null), effort],
  };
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
    if (edited) await adopt({ ...session.state, ...edited });
  });
  changes = done.catch(() => {});
  return done;
}

async function adopt(state) {
  const { state: old } = session;
  const isSameGame = state.record.game === old?.record.game;
  const rules = isSameGame ? session.rules : await ask("game", { game: state.record.game });
  const isSameView = old && JSON.stringify(viewOf(state)) === JSON.stringify(viewOf(old));
  const view = isSameView ? session.view : await ask("view", viewOf(state));

  if (!isSameView) state.record = { ...state.record, game: rules.spec, moves: view.moves };
  if (state.at >= view.moves.length) state.at = null;
  if (old && rules.name !== session.rules.name) {
    Object.assign(state, { seats: [], comparison: null, flipped: false });
  }
  state.seats = rules.seats.map(
    (_, seat) => state.seats[seat] ?? { name: "", isPerson: seat === 0, agent: newAgent() },
  );
  Object.assign(session, { state, rules, view });

  if (!keepTab(state) && !old) tell("This browser stores nothing: save the game before a reload.");
  if (state.record !== old?.record && !state.series?.running) keepGame(state.record);
  for (const listener of listeners) listener();
}

export const beginGame = (record, more = {}) =>
  change(() => ({ record, at: null, paused: false, series: null, ...more }));
