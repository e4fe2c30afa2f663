// Setting up a position, as text or, where the game can write one from its pieces, by clicks.

import { ask } from "./api.js";
import { Board } from "./board.js";
import { $, html, icon, options, put } from "./dom.js";
import { action } from "./messages.js";
import { newRecord } from "./record.js";
import { beginGame, session } from "./session.js";

const ERASER = -1;

let drafts = []; // the server's answers, each with the last text that was `sound`
let begunFrom = null; // the view, unless the drafts have been played or cancelled
let isRefused = false; // the last edit, which so made no draft
let brush = ERASER;
let edits = Promise.resolve();

const draft = () => drafts.at(-1);
const indexOf = (name) => draft().board.cells.findIndex((cell) => cell.name === name);
const hiddenFields = () => [...$("setup-hidden").querySelectorAll("input")];

const board = new Board($("setup-board"), place, {
  drags: { pieceAt: (name) => draft().stacks[indexOf(name)].length && name, drop },
});

// The field that is being typed in stays as it is.
function show(fault, typedIn) {
  isRefused = fault !== draft().fault;
  const { text, turn, hidden, board: drawn } = draft();
  const fields = [$("setup-text"), $("setup-turn"), ...hiddenFields()];
  [text, turn, ...hidden].forEach((value, at) => {
    if (![typedIn, document.activeElement].includes(fields[at])) fields[at].value = value;
  });
  board.show(drawn);
  board.carry();
  $("setup-fault").textContent = fault ?? "";
  if (fault) $("setup-fault").scrollIntoView({ block: "nearest" });
  $("setup-done").disabled = Boolean(fault);
  $("setup-undo").disabled = drafts.length < 2 && !isRefused;
}

function edit(keysOf, typedIn) {
  edits = edits.then(async () => {
    const { record, flipped } = session.state;
    const sound = draft()?.sound ?? session.view.text;
    try {
      const found = await ask("arrange", { game: record.game, text: sound, flipped, ...keysOf() });
      drafts.push({ ...found, sound: found.fault ? sound : found.text });
      show(found.fault, typedIn);
    } catch (error) {
      if (!draft()) throw error;
      show(error.message, typedIn);
    }
  });
  return edits;
}

// Whatever `changesOf` leaves out stays as it is.
const rearrange = (changesOf, typedIn) =>
  edit(() => {
    const { stacks, turn, hidden } = draft();
    return { stacks, turn, hidden, ...changesOf(stacks) };
  }, typedIn);

function painted(stack, piece) {
  const { tallest_stack: tallest } = session.rules;
  if (piece === ERASER) return stack.slice(0, -1);
  if (tallest === 1) return stack[0] === piece ? [] : [piece];
  return [...stack, piece].slice(0, tallest);
}

function place(name) {
  if (!session.rules.kinds.length) return;
  const [index, piece] = [indexOf(name), brush];
  rearrange((stacks) => ({ stacks: stacks.with(index, painted(stacks[index], piece)) }));
}

// A stack that is dragged off the board is removed.
function drop(from, to) {
  if (!session.rules.kinds.length) return board.carry();
  rearrange((stacks) => {
    const left = stacks.with(indexOf(from), []);
    return { stacks: to ? left.with(indexOf(to), stacks[indexOf(from)]) : left };
  });
}

function takeBrush(number) {
  brush = number;
  for (const button of $("brushes").children) {
    button.setAttribute("aria-pressed", Number(button.value) === brush);
  }
}

function layOut() {
  const { kinds, seats, hidden } = session.rules;
  const button = (value, label, content) =>
    html(
      "button",
      { value, "aria-label": label, title: label, onclick: () => takeBrush(value) },
      content,
    );
  const oninput = ({ target }) =>
    rearrange(() => ({ hidden: hiddenFields().map(({ value }) => value) }), target);
  const field = ({ name }) =>
    html("label", { class: "field grow" }, name, html("input", { oninput, maxlength: 200 }));
  put(
    $("brushes"),
    kinds.map((kind, number) => button(number, kind.name, icon(kind.icon))),
    button(ERASER, "Remove", "Remove"),
  );
  put($("setup-turn"), options(seats.map(({ name }, seat) => [seat, name])));
  put($("setup-hidden"), hidden.map(field));
  for (const id of ["brushes", "setup-clear", "setup-state"]) $(id).hidden = !kinds.length;
  takeBrush(0);
}

// A dialog that Escape has closed opens again as it was.
$("set-up").onclick = action(async () => {
  if (begunFrom !== session.view) {
    [drafts, edits] = [[], Promise.resolve()];
    layOut();
    await edit(() => ({}));
    begunFrom = session.view;
  }
  $("setup").showModal();
});

function close() {
  begunFrom = null;
  $("setup").close();
}

$("setup-text").oninput = ({ target }) => edit(() => ({ text: target.value.trim() }), target);

$("setup-turn").onchange = () => {
  const turn = Number($("setup-turn").value);
  rearrange(() => ({ turn }));
};

$("setup-clear").onclick = () =>
  rearrange((stacks) => ({
    stacks: stacks.map(() => []),
    hidden: session.rules.hidden.map(({ cleared }) => cleared),
  }));

$("setup-undo").onclick = async () => {
  await edits;
  if (drafts.length > 1 && !isRefused) drafts.pop();
  show(draft().fault);
};

$("setup-cancel").onclick = close;

$("setup-done").onclick = action(async () => {
  await edits;
  if ($("setup-done").disabled) return;
  close();
  await beginGame(newRecord(session.state.record.game, { start: draft().sound }));
});
