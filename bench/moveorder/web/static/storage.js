// Each tab keeps its own state. The latest games of all tabs are also kept, for when one is closed.

import { movesLost } from "./record.js";

const TAB = "moveorder.tab.2";
const OLD_TAB = "moveorder.tab.1";
const RECENT = "moveorder.recent.1";
const MOST_RECENT = 30;

// A browser may forbid storage, or have none left; the page then works on without it.
function read(store, key) {
  try {
    return JSON.parse(window[store].getItem(key));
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

// Version 1 had words of its own for some of the subject's keys, and only its seats had names.
function upgraded(state) {
  const agentOf = ({ seconds, depth, ...keys }) => ({
    ...keys,
    ...(depth ? { depth } : { random: true }),
    time_limit: seconds,
  });
  const comparisonOf = ({ second, ...keys }) => ({ ...keys, ordering: second });
  const { record, series } = state;
  const seats = state.seats.map((seat) => ({ ...seat, agent: agentOf(seat.agent) }));
  const tallies = series?.tallies.map((tally, seat) => ({ ...seats[seat], ...tally }));
  const inFile = Object.values(record.tags);
  return {
    ...state,
    record: { ...record, names: seats.map(({ name }) => name), isLoaded: inFile.length > 0 },
    seats: seats.map((seat) => (inFile.includes(seat.name) ? { ...seat, name: "" } : seat)),
    series: series && { ...series, tallies },
    comparison: state.comparison && comparisonOf(state.comparison),
  };
}

export function restoreTab() {
  const old = read("sessionStorage", OLD_TAB);
  return read("sessionStorage", TAB) ?? (old && upgraded(old));
}

export const keepTab = (state) => write("sessionStorage", TAB, state);

export function recentGames() {
  const games = read("localStorage", RECENT);
  return Array.isArray(games) ? games : [];
}

// A game replaces its own earlier stages, but not the lines that were taken back from it.
export function keepGame(record, result) {
  if (!record.moves.length && record.start === null) return;
  const isEarlier = (other) => other.id === record.id && !movesLost(other, record);
  const others = recentGames().filter((other) => !isEarlier(other));
  const latest = { ...record, result, time: Date.now() };
  write("localStorage", RECENT, [latest, ...others].slice(0, MOST_RECENT));
}
