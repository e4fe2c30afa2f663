// A person's move, by clicks or by typing. All that it knows of a game is the path of each move.

import { Board } from "./board.js";
import { lap } from "./clock.js";
import { $, action, html, icon, picture, put } from "./dom.js";
import { change, extended, isAtEnd, listen, session } from "./session.js";

const board = new Board($("board"), (cell) => action(() => pick(cell))());
const NOTHING = { origin: null, rivals: [], placing: false, hint: null };
let picking = NOTHING;
let shown = null;

const first = ({ path }) => path[0];
const last = ({ path }) => path.at(-1);

// In an earlier position a person may try another move for any seat.
export const mayMove = () =>
  session.view.legal.length > 0 && (!isAtEnd() || session.state.seats[session.view.turn].isPerson);

function sorted() {
  const legal = mayMove() ? session.view.legal : [];
  const journeys = legal.filter(({ path }) => path.length > 1);
  const placements = legal.filter(({ path }) => path.length === 1);
  const places = picking.placing || !journeys.length;
  return {
    journeys,
    placements,
    places,
    offBoard: legal.filter(({ path }) => !path.length),
    open: places ? placements : journeys.filter((move) => first(move) === picking.origin),
  };
}

function play(text) {
  const { view } = session;
  return change((state) => {
    if (session.view !== view) return null;
    if (view.moves[view.at] === text) return { at: view.at + 1 };
    const record = extended(state.record, view.at, text, { source: "person", ms: lap() });
    return { record, at: null, paused: false };
  });
}

function pick(cell) {
  const { journeys, open } = sorted();
  const arriving = open.filter((move) => last(move) === cell);
  const meant = arriving.length ? arriving : open.filter(({ path }) => path.includes(cell, 1));
  if (meant.length === 1) return play(meant[0].text);
  if (meant.length) {
    update({ rivals: meant });
    $("choices").querySelector("button").focus();
  } else {
    const canMove = cell !== picking.origin && journeys.some((move) => first(move) === cell);
    update({ ...NOTHING, origin: canMove ? cell : null });
  }
}

export const showHint = (hint) => update({ ...NOTHING, hint });

function update(changed) {
  picking = { ...picking, ...changed };
  const { origin, rivals, placing, hint } = picking;
  const { journeys, placements, places, offBoard, open } = sorted();
  const offered = rivals.length ? rivals : open;
  const routes = hint ? [hint] : offered.map(({ path }) => path).filter((path) => path.length > 2);
  board.mark(
    {
      movable: places || origin ? [] : journeys.map(first),
      picked: [origin],
      target: offered.map(last),
      hinted: hint,
    },
    routes,
  );
  put(
    $("choices"),
    [...rivals, ...offBoard].map((move) => choice(move, routes)),
  );
  $("choices").classList.toggle(
    "above",
    rivals.length > 0 && board.areLow(rivals.flatMap(({ path }) => path)),
  );
  $("placing").hidden = !(journeys.length && placements.length);
  $("placing").setAttribute("aria-pressed", placing);
  $("prompt").textContent = prompt(places, open, offBoard);
}

function prompt(places, open, offBoard) {
  if (!mayMove()) return "";
  if (picking.rivals.length) return "Which of these?";
  if (places)
    return open.length ? "Click a marked cell." : offBoard.length > 1 ? "" : "No other move.";
  return picking.origin ? `Where to from ${picking.origin}?` : "Click a piece.";
}

function choice(move, routes) {
  const trace = () => board.trace([move.path]);
  const untrace = () => board.trace(routes);
  const choose = action(async () => {
    await play(move.text);
    if (move.path.length) board.focus(last(move));
  });
  return html(
    "button",
    {
      class: move.path.length ? "" : "primary",
      onclick: choose,
      onmouseenter: trace,
      onfocus: trace,
      onmouseleave: untrace,
    },
    move.picture && picture(move.picture),
    move.piece && icon(move.piece),
    move.text,
  );
}

$("placing").onclick = () => update({ ...NOTHING, placing: !picking.placing });

$("table").onkeydown = ({ key }) => {
  if (key !== "Escape") return;
  if (picking.origin) board.focus(picking.origin);
  update(NOTHING);
};

$("typing").onsubmit = action(async () => {
  const text = $("typed").value.trim();
  if (!text) return;
  if (!mayMove())
    throw new Error(session.view.outcome ? "The game is over." : "It is an agent's turn.");
  await play(text);
  $("typed").value = "";
});

listen(() => {
  const { view } = session;
  board.show(view.board);
  update(view === shown && mayMove() ? {} : NOTHING);
  shown = view;
  put(
    $("legal"),
    view.legal.map(({ text }) => html("option", { value: text })),
  );
  $("submit-move").disabled = !mayMove();
});
