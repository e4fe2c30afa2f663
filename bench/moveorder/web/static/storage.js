// Each tab keeps its own state. The last state and the latest games outlast their tabs.

import { linesFrom2, tabFrom1, tabFrom2 } from "./migrations.js";
import { movesLost } from "./record.js";

const TAB = "moveorder.tab.3";
const RECENT = "moveorder.recent.3";
const CLOSING = 500; // milliseconds in which a tab that has been closed lets go of its game
const MOST_RECENT = 30; // games, and other lines of each

// A browser may forbid storage, or have none left; the page then works on without it.
function read(store, key, upgraded = (stored) => stored) {
  try {
    return upgraded(JSON.parse(window[store].getItem(key)));
  } catch {
    return null;
  }
}

function write(store, key, value) {
  try {
    window[store].setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

// A tab holds a lock on its game, by which a new tab knows that the game is not its to go on with.
let held = null;

function hold(id) {
  if (held?.id === id) return;
  held?.release();
  const released = new Promise((release) => (held = { id, release }));
  navigator.locks.request(`game ${id}`, { mode: "shared" }, () => released).catch(() => {});
}

export const restoreTab = () =>
  read("sessionStorage", TAB) ??
  read("sessionStorage", "moveorder.tab.2", tabFrom2) ??
  read("sessionStorage", "moveorder.tab.1", tabFrom1);

export function closedTab() {
  const last = read("localStorage", TAB);
  const signal = AbortSignal.timeout(CLOSING);
  if (!last) return null;
  const name = `game ${last.record.id}`;
  return navigator.locks.request(name, { signal }, () => last).catch(() => null);
}

export const keepAsLast = (state) => write("localStorage", TAB, state);

export function keepTab(state) {
  hold(state.record.id);
  return write("sessionStorage", TAB, state) && keepAsLast(state);
}

const isWithin = (record, other) =>
  !movesLost(record, other) &&
  !record.claim &&
  Object.entries(record.comments).every(([ply, text]) => other.comments[ply] === text);

// Whether it holds something that a person made, and was not only opened or watched.
const isOwn = ({ record, lines = [] }) =>
  record.efforts.some((effort) => effort?.source === "person") ||
  (record.start !== null && !record.isLoaded) ||
  record.isAnnotated ||
  lines.some(isOwn);

// A person's own games are the last to make room.
function trimmed(games) {
  if (games.length <= MOST_RECENT) return games;
  const spare = games.slice(1).findLast((game) => !isOwn(game)) ?? games.at(-1);
  return games.filter((game) => game !== spare);
}

// A game is one entry, which also holds the `lines` that were taken back from it.
function withLine(games, line) {
  const earlier = games.find(({ record }) => record.id === line.record.id);
  if (!earlier && !line.length && line.record.start === null && !isOwn(line)) return games;
  const { lines: older = [], ...left } = earlier ?? line;
  const isKnown = older.some(({ record }) => isWithin(left.record, record));
  const lines = (isKnown ? older : [left, ...older])
    .filter(({ record }) => movesLost(record, line.record))
    .slice(0, MOST_RECENT);
  return trimmed([{ ...line, lines }, ...games.filter((game) => game !== earlier)]);
}

export const recentGames = () =>
  read("localStorage", RECENT) ??
  read("localStorage", "moveorder.recent.1", (old) => linesFrom2(old).reduceRight(withLine, [])) ??
  [];

export const keepGame = (line) =>
  write("localStorage", RECENT, withLine(recentGames(), { ...line, time: Date.now() }));
