// The time that each seat has used. It runs while the game waits for that seat's move.

import { isAtEnd, listen, seatAt, session } from "./session.js";

let turn = "";
let banked = 0;
let since = null;

export const isLive = () => {
  const { state, view } = session;
  return isAtEnd() && !view.outcome && !state.paused && state.tab === "play";
};

// The milliseconds of the move being waited for.
export const lap = () => Math.round(banked + (since === null ? 0 : performance.now() - since));

export function clockOf(seat) {
  const { efforts, moves } = session.state.record;
  const own = efforts.filter((_, ply) => seatAt(ply) === seat);
  const waiting = seatAt(moves.length) === seat && !session.view.outcome ? lap() : 0;
  const seconds = Math.floor(own.reduce((sum, effort) => sum + (effort?.ms ?? 0), waiting) / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

listen(() => {
  const { id, moves } = session.state.record;
  const now = `${id} ${moves.length}`;
  banked = now === turn ? lap() : 0;
  since = isLive() ? performance.now() : null;
  turn = now;
});
