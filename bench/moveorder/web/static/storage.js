// Each tab keeps its own state. The latest games of all tabs are also kept, for when one is closed.

const TAB = "moveorder.tab.1";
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

export const restoreTab = () => read("sessionStorage", TAB);

export const keepTab = (state) => write("sessionStorage", TAB, state);

export function recentGames() {
  const games = read("localStorage", RECENT);
  return Array.isArray(games) ? games : [];
}

// A game replaces its own earlier stages, but not the lines that were taken back from it.
export function keepGame(record) {
  if (!record.moves.length && record.start === null) return;
  const isEarlier = (other) =>
    other.id === record.id && other.moves.every((move, ply) => move === record.moves[ply]);
  const others = recentGames().filter((other) => !isEarlier(other));
  write("localStorage", RECENT, [{ ...record, time: Date.now() }, ...others].slice(0, MOST_RECENT));
}
