// The list of moves: going back and forward, and comments.

import { $, html, put, whenChanged } from "./dom.js";
import { action } from "./messages.js";
import { showBoard } from "./moving.js";
import { change, listen, seatAt, session } from "./session.js";

const MARKS = { library: "L", book: "B" };

const goTo = (place) =>
  action(() => change(() => ({ at: Math.max(0, Math.min(place(), session.view.moves.length)) })));

const step = (plies) => goTo(() => session.view.at + plies);

function moveButton(move, ply) {
  const { efforts, comments } = session.state.record;
  const source = efforts[ply]?.source;
  return html(
    "button",
    {
      "data-played": ply + 1,
      class: session.view.rolls.includes(ply) && "quiet",
      tabindex: -1,
      title: comments[ply + 1],
      onclick: () => goTo(() => ply + 1)().then(showBoard),
    },
    move,
    source in MARKS && html("sup", { title: `From the ${source}` }, MARKS[source]),
    comments[ply + 1] && html("sup", {}, "✎"),
  );
}

const showMoves = whenChanged((_, moves) => {
  const rounds = [];
  moves.forEach((move, ply) => {
    if (!ply || (!seatAt(ply) && seatAt(ply - 1)))
      rounds.push([html("i", {}, `${rounds.length + 1}.${seatAt(ply) ? ".." : ""}`)]);
    rounds.at(-1).push(moveButton(move, ply));
  });
  put(
    $("moves"),
    rounds.map((round) => html("span", {}, round)),
  );
});

function showPlace() {
  const list = $("moves");
  const current = list.querySelector(`[data-played="${session.view.at}"]`);
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  current?.setAttribute("aria-current", "step");
  list.scrollTop = current ? current.offsetTop - list.clientHeight / 2 : 0;
}

// A comment stays with the move at which it was begun, even if agents move on meanwhile.
let commented = null;

function showComment() {
  const { record } = session.state;
  const { at, names } = session.view;
  if (document.activeElement === $("comment") && commented.id === record.id) return;
  commented = { id: record.id, at };
  $("comment").value = record.comments[at] ?? "";
  $("comment").placeholder = `Comment on ${at ? names[at - 1] : "the start"}`;
}

$("comment").oninput = action(() => {
  const { id, at } = commented;
  const text = $("comment").value;
  return change(({ record }) => {
    const { [at]: _, ...others } = record.comments;
    const comments = text.trim() ? { ...others, [at]: text } : others;
    const isHere = record.id === id && at <= record.moves.length;
    return isHere && { record: { ...record, comments, isAnnotated: true } };
  });
});
$("comment").onblur = showComment;

const stepButtons = document.querySelectorAll("[data-step]");
for (const button of stepButtons) button.onclick = step(Number(button.dataset.step));

document.addEventListener("keydown", (event) => {
  const plies = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const isTaken = event.target.closest("input, textarea, select, dialog, [role=tree]");
  if (plies && !isTaken && !event.altKey && !event.metaKey) step(plies)();
});

listen(() => {
  const { record } = session.state;
  const { at, moves, names } = session.view;
  showMoves(record.id, names, record.comments);
  showPlace();
  showComment();
  for (const button of stepButtons) {
    button.setAttribute("aria-disabled", button.dataset.step < 0 ? !at : at === moves.length);
  }
});
