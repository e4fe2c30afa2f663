// How the game stands, and the buttons that pause it, end it or take moves back.

import { $, count, facts, icon, put } from "./dom.js";
import { action } from "./messages.js";
import { resultOf, shortened } from "./record.js";
import { change, isAtEnd, listen, pliesTo, seatAt, session } from "./session.js";

// The last ply before `end` at which a person is to move, or -1.
function personsTurn(end) {
  let ply = end - 1;
  while (ply >= 0 && !session.state.seats[seatAt(ply)].isPerson) ply -= 1;
  return ply;
}

// A forced pass or a roll is no decision, so taking back goes past it.
function undoPoint() {
  const { at, moves, rolls } = session.view;
  let ply = personsTurn(at);
  while (ply > 0 && (moves[ply] === "pass" || rolls.includes(ply))) ply = personsTurn(ply);
  return ply < 0 ? at - 1 : ply;
}

const claim = (given) =>
  change(
    ({ record }) => !session.view.outcome && { record: { ...record, claim: given() }, at: null },
  );

$("pause").onclick = action(() => change(({ paused }) => ({ paused: !paused, at: null })));

$("undo").onclick = action(() =>
  change(({ record, seats }) => {
    const isClaimed = isAtEnd() && ["resigned", "agreed"].includes(record.claim?.kind);
    const plies = isClaimed ? record.moves.length : Math.max(0, undoPoint());
    const paused = !seats[seatAt(plies)].isPerson;
    return { record: shortened(record, plies), at: null, paused };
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

// The limit is counted in rounds, each of one move by every seat.
function round() {
  const { view, rules } = session;
  const number = Math.floor(pliesTo(view.at) / rules.seats.length) + 1;
  return view.legal.length ? `round ${number} of at most ${rules.move_limit}` : "";
}

function yours() {
  const { state, view, rules } = session;
  const people = rules.seats.filter((_, seat) => state.seats[seat].isPerson);
  if (people.length !== 1) return "";
  const first = view.turns.find((_, ply) => !view.rolls.includes(ply)); // a roll may decide it
  const [{ name }, opener] = [people[0], rules.seats[first]?.name];
  if (!opener) return `You play ${name}.`;
  return `You play ${name}, and ${name === opener ? "have" : `${opener} has`} the first move.`;
}

listen(() => {
  const { state, view, rules } = session;
  const isOver = isAtEnd() && view.outcome;
  const seat = rules.seats[isOver ? view.outcome.winner : view.turn];
  const deed = view.rolls.includes(view.at) ? "roll" : "move";
  const words = isOver ? resultOf(view.outcome, rules.seats) : `${seat.name} to ${deed}`;
  const isPaused = state.paused && !view.outcome;
  put($("status"), seat && icon(seat.icon), facts(words, isPaused && "paused"));
  const total = count(pliesTo(view.moves.length), "move");
  $("count").textContent = isAtEnd() ? total : `after ${pliesTo(view.at)} of ${total}`;
  $("round").textContent = round();
  const why = isOver ? view.ending : view.remark;
  $("yours").textContent = yours();
  $("why").textContent = why;
  const remarks = view.remarks.filter((line) => !why.toLowerCase().includes(line.toLowerCase()));
  // A game that cannot make a position from pieces may hold more than its board shows.
  const mayHide = view.board.cells.length && !rules.kinds.length;
  $("remarks").textContent = [...remarks, ...(mayHide ? [view.text] : [])].join("\n");

  const hasAgents = state.seats.some(({ isPerson }) => !isPerson);
  $("pause").textContent = state.paused ? "Resume" : "Pause";
  $("pause").hidden = Boolean(view.outcome) && !state.series?.running;
  $("move-now").hidden = !hasAgents || Boolean(view.outcome) || !isAtEnd();
  $("undo").disabled = !view.at && !state.record.claim;
  $("branch").hidden = isAtEnd();
  $("resign").hidden = $("draw").hidden =
    Boolean(view.outcome || state.series?.running) || !isAtEnd();
});
