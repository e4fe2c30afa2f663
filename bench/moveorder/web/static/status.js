// How the game stands, and the buttons that pause it, end it or take moves back.

import { ask } from "./api.js";
import { $, action, count, facts, icon, put, tell } from "./dom.js";
import { change, isAtEnd, listen, positionOf, seatAt, session, shortened } from "./session.js";

export function resultOf({ winner, reason }) {
  const result = winner === null ? "Drawn" : `${session.rules.seats[winner].name} wins`;
  return reason ? `${result} (${reason})` : result;
}

// The last ply before `end` at which a person is to move, or -1.
function personsTurn(end) {
  let ply = end - 1;
  while (ply >= 0 && !session.state.seats[seatAt(ply)].isPerson) ply -= 1;
  return ply;
}

// A forced pass is no decision, so taking back goes past it.
function undoPoint() {
  const { at, moves } = session.view;
  let ply = personsTurn(at);
  while (ply > 0 && moves[ply] === "pass") ply = personsTurn(ply);
  return ply < 0 ? at - 1 : ply;
}

const claim = (given) =>
  change(
    ({ record }) => !session.view.outcome && { record: { ...record, claim: given() }, at: null },
  );

$("pause").onclick = action(() => change(({ paused }) => ({ paused: !paused, at: null })));

$("undo").onclick = action(() =>
  change(({ record, seats }) => {
    const plies = record.claim && isAtEnd() ? record.moves.length : Math.max(0, undoPoint());
    const paused = !seats[seatAt(plies)].isPerson;
    return { record: shortened(record, plies), at: null, paused, series: null };
  }),
);

$("branch").onclick = action(() =>
  change(({ record }) => ({ record: shortened(record, session.view.at), at: null, paused: false })),
);

$("draw").onclick = action(() => claim(() => ({ kind: "agreed" })));

$("resign").onclick = action(() =>
  claim(() => {
    const end = session.view.moves.length;
    const ply = personsTurn(end + 1);
    const person = ply < 0 ? session.state.seats.findIndex((seat) => seat.isPerson) : seatAt(ply);
    return { kind: "resigned", seat: person < 0 ? seatAt(end) : person };
  }),
);

$("teach").onclick = action(async () => {
  const { record } = session.state;
  $("teach").disabled = true;
  try {
    const { before, after } = await ask("teach", { ...positionOf(record), claim: record.claim });
    session.rules.library = after;
    await change((state) => state.record === record && { record: { ...record, taught: true } });
    tell(
      `The library has learned from this game. It had ${count(before, "move")} and has ${after}.`,
    );
  } finally {
    $("teach").disabled = false;
  }
});

function libraryNote() {
  const { rules, state } = session;
  if (rules.library === null) return "";
  const hits = state.record.efforts.filter((effort) => effort?.source === "library").length;
  const part = session.view.outcome ? "took part" : "so far";
  return `${count(hits, "library move")} ${part}. The library holds ${count(rules.library, "move")}.`;
}

listen(() => {
  const { state, view, rules } = session;
  const isOver = isAtEnd() && view.outcome;
  const seat = rules.seats[isOver ? view.outcome.winner : view.turn];
  const words = isOver ? resultOf(view.outcome) : `${seat.name} to move`;
  const isPaused = state.paused && !view.outcome;
  put($("status"), seat && icon(seat.icon), facts(words, isPaused && "paused"));
  const total = count(view.moves.length, "move");
  $("count").textContent = isAtEnd() ? total : `after ${view.at} of ${total}`;
  // A game that cannot make a position from pieces may hold more than its board shows.
  $("remarks").textContent = [...view.remarks, ...(rules.kinds.length ? [] : [view.text])].join(
    "\n",
  );
  $("library-note").textContent = libraryNote();

  const hasAgents = state.seats.some(({ isPerson }) => !isPerson);
  $("pause").textContent = state.paused ? "Resume" : "Pause";
  $("pause").hidden = Boolean(view.outcome) && !state.series?.running;
  $("move-now").hidden = !hasAgents || Boolean(view.outcome) || !isAtEnd();
  $("undo").disabled = !view.at && !state.record.claim;
  $("branch").hidden = isAtEnd();
  $("teach").hidden = !view.outcome || rules.library === null || state.record.taught;
  $("resign").hidden = $("draw").hidden = Boolean(view.outcome) || !isAtEnd();
});
