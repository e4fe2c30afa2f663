// Whenever a change loses moves, a position or a score, it says so and offers the way back.

import { $, count } from "./dom.js";
import { action } from "./messages.js";
import { showBoard } from "./moving.js";
import { movesLost } from "./record.js";
import { change, listen, pliesTo, session, tableOf } from "./session.js";

let losses = []; // the latest last
let previous = null; // the state
let previousView = null;
let restored = null;

function lossOf({ record, series }, state) {
  const isSameSeries = series?.seed === state.series?.seed;
  const isKept = isSameSeries || state.shelf !== previous.shelf; // a score waits with its game
  const wasScored = isSameSeries && series?.played < state.series?.played;
  if (state.record.id === restored?.id || wasScored) return null;
  const end = record.moves.length;
  const kept = end - movesLost(record, state.record);
  const lost = pliesTo(end, previousView) - pliesTo(kept, previousView);
  const left = lost ? `game of ${record.game} after ${count(lost, "move")}` : `position of ${record.game}`;
  const hadWork = lost || record.start !== null || Object.keys(record.comments).length;
  const parts = [
    record.id === state.record.id
      ? lost && `Took back ${count(lost, "move")}.`
      : hadWork && `Left a ${left}.`,
    series?.played && !isKept && `Dropped the score of ${count(series.played, "game")}.`,
  ];
  return parts.filter(Boolean).join(" ");
}

const isBack = ({ record, series }, state) =>
  record.id === state.record.id &&
  !movesLost(record, state.record) &&
  series?.seed === state.series?.seed;

function show() {
  $("loss").hidden = !losses.length;
  $("loss-text").textContent = losses.at(-1)?.words ?? "";
}

function forget() {
  losses = [];
  show();
}

$("restore").onclick = action(() =>
  change(() => {
    const table = losses.at(-1)?.table;
    restored = table?.record;
    return table;
  }),
);

$("forget").onclick = forget;

listen(() => {
  const { state } = session;
  const words = previous && lossOf(previous, state);
  const { id, moves, efforts } = state.record;
  const hasMoved = id === previous?.record.id && moves.length > previous.record.moves.length;
  losses = losses.filter(({ table }) => !isBack(table, state));
  if (words) losses.push({ words, table: tableOf(previous) });
  else if (hasMoved && efforts.at(-1)?.source === "person") forget();
  const isOtherBoard = id !== previous?.record.id || state.flipped !== previous.flipped;
  const showsBoard = previous && isOtherBoard && !previous.series?.running;
  [previous, previousView, restored] = [state, session.view, null];
  show();
  if (words) $("loss").scrollIntoView({ block: "nearest" });
  if (showsBoard) showBoard();
});
