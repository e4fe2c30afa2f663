// Setting up a position, as text or, where the game can write one from its pieces, by clicks.

import { ask } from "./api.js";
import { Board } from "./board.js";
import { $, action, html, icon, options, put } from "./dom.js";
import { beginGame, newRecord, session } from "./session.js";

const ERASER = -1;

const board = new Board($("setup-board"), place);
let draft = null; // the server's last answer
let sound = ""; // the last text that was a position
let brush = ERASER;
let edits = Promise.resolve();

function edit(keysOf, rewritesText = true) {
  edits = edits.then(async () => {
    const { record, flipped } = session.state;
    let fault;
    try {
      draft = await ask("arrange", { game: record.game, text: sound, flipped, ...keysOf() });
      fault = draft.fault;
      if (!fault) sound = draft.text;
      if (rewritesText) $("setup-text").value = draft.text;
      $("setup-turn").value = draft.turn;
      board.show(draft.board);
    } catch (error) {
      fault = error.message;
    }
    $("setup-fault").textContent = fault ?? "";
    $("setup-done").disabled = Boolean(fault);
  });
  return edits;
}

const rearrange = (stacksOf) =>
  edit(() => ({ stacks: stacksOf(draft.stacks), turn: Number($("setup-turn").value) }));

function painted(stack, piece) {
  const { tallest_stack: tallest } = session.rules;
  if (piece === ERASER) return stack.slice(0, -1);
  if (tallest === 1) return stack[0] === piece ? [] : [piece];
  return [...stack, piece].slice(0, tallest);
}

function place(name) {
  if (!session.rules.kinds.length) return;
  const index = draft.board.cells.findIndex((cell) => cell.name === name);
  const piece = brush;
  rearrange((stacks) => stacks.with(index, painted(stacks[index], piece)));
}

function takeBrush(number) {
  brush = number;
  for (const button of $("brushes").children) {
    button.setAttribute("aria-pressed", Number(button.value) === brush);
  }
}

$("set-up").onclick = action(async () => {
  const { kinds, seats } = session.rules;
  const button = (value, label, content) =>
    html(
      "button",
      { value, "aria-label": label, title: label, onclick: () => takeBrush(value) },
      content,
    );
  put(
    $("brushes"),
    kinds.map((kind, number) => button(number, kind.name, icon(kind.icon))),
    button(ERASER, "Remove", "Remove"),
  );
  put($("setup-turn"), options(seats.map(({ name }, seat) => [seat, name])));
  for (const id of ["brushes", "setup-clear", "setup-turn-label"]) $(id).hidden = !kinds.length;
  takeBrush(0);
  sound = session.view.text;
  await edit(() => ({}));
  $("setup").showModal();
});

$("setup-text").oninput = () => edit(() => ({ text: $("setup-text").value.trim() }), false);
$("setup-turn").onchange = () => {
  const turn = Number($("setup-turn").value);
  edit(() => ({ stacks: draft.stacks, turn }));
};
$("setup-clear").onclick = () => rearrange((stacks) => stacks.map(() => []));
$("setup-cancel").onclick = () => $("setup").close();

$("setup-done").onclick = action(async () => {
  await edits;
  if ($("setup-done").disabled) return;
  $("setup").close();
  await beginGame(newRecord(session.state.record.game, { start: sound }));
});
