// A move on the board, by clicks or by dragging. All that it knows of a game is the moves' paths.

import { Board } from "./board.js";
import { showChoices } from "./choices.js";
import { $, html, put, whenChanged } from "./dom.js";
import { action } from "./messages.js";
import { mayMove, play } from "./playing.js";
import { listen, mustPass, mustRoll, session } from "./session.js";
import { first, last, prospects, routeOf } from "./trails.js";

// `trail` is the chosen piece's cell, and then the hops that it has made so far.
const NOTHING = { trail: [], rivals: [], placing: false, hint: null };
let picking = NOTHING;
let shown = null;

const board = new Board($("board"), pick, { onPoint: point, drags: { pieceAt, lift, drop } });

function sorted(trail = picking.trail) {
  const legal = mayMove() ? session.view.legal : [];
  const journeys = legal.filter(({ path }) => path.length > 1);
  const placements = legal.filter(({ path }) => path.length === 1);
  const places = picking.placing || !journeys.length;
  return {
    journeys,
    placements,
    places,
    offBoard: mustPass() || mustRoll() ? [] : legal.filter(({ path }) => !path.length),
    ...prospects(journeys, session.view.hops, trail),
    ...(places && { ahead: placements }),
  };
}

const canMove = (cell) => sorted().journeys.some((move) => first(move) === cell);

const make = (move) =>
  action(async () => {
    if (picking.rivals.length) board.focus(last(move));
    await play(move.text).finally(() => update(NOTHING));
  })();

const settle = (moves) => (moves.length === 1 ? make(moves[0]) : update({ rivals: moves }));

function pick(cell) {
  const { trail } = picking;
  const { here, ahead, onward } = sorted();
  const arriving = ahead.filter((move) => last(move) === cell || move.column?.includes(cell));
  if (onward.includes(cell)) {
    const further = sorted([...trail, cell]);
    if (further.onward.length) update({ ...NOTHING, trail: [...trail, cell] });
    else settle(further.here);
  } else if (arriving.length) settle(arriving);
  else if (cell === trail.at(-1) && here.length) settle(here);
  else if (trail.length > 1 && trail.includes(cell)) {
    update({ ...NOTHING, trail: trail.slice(0, trail.indexOf(cell) + 1) });
  } else update({ ...NOTHING, trail: cell !== trail[0] && canMove(cell) ? [cell] : [] });
}

function pieceAt(cell) {
  if (picking.placing) return null;
  return cell === picking.trail.at(-1) ? picking.trail[0] : canMove(cell) && cell;
}

function lift(cell) {
  update({ ...NOTHING, trail: cell === picking.trail.at(-1) ? picking.trail : [cell] });
}

function drop(from, to) {
  const { ahead, onward } = sorted();
  if (to === from || ![...onward, ...ahead.map(last)].includes(to)) return update({});
  board.carry(picking.trail[0], to);
  board.focus(to);
  pick(to);
}

// The route that a click on this cell would take.
function point(cell) {
  if (!picking.trail.length || picking.rivals.length) return;
  const { trail } = picking;
  const { ahead, onward } = sorted();
  const routes = ahead.filter((move) => last(move) === cell).map(routeOf);
  board.trace(onward.includes(cell) ? [[...trail, cell]] : routes.length ? routes : usualRoutes());
}

function usualRoutes() {
  const paths = sorted().ahead.map(({ path }) => path);
  return picking.hint
    ? [picking.hint]
    : [picking.trail, ...paths.filter(({ length }) => length > 2)];
}

export function showHint(text) {
  const move = session.view.legal.find((each) => each.text === text);
  update({ ...NOTHING, hint: routeOf(move) });
  const button = [...$("off-board").children].find(({ value }) => value === text);
  button?.classList.add("hinted");
  (button ?? $("board")).scrollIntoView({ block: "nearest" });
}

export const showBoard = () => $("board").scrollIntoView({ block: "nearest" });

const showOffBoard = whenChanged((moves) => {
  const button = (move) =>
    html("button", { class: "primary", value: move.text, onclick: () => make(move) }, move.name);
  put($("off-board"), moves.map(button));
});

function update(changed) {
  picking = { ...picking, ...changed };
  const { trail, rivals, placing, hint } = picking;
  const { journeys, placements, places, offBoard, here, ahead, onward } = sorted();
  const far = ahead.filter((move) => routeOf(move).length > 2).map(last);
  board.mark(
    {
      movable: places || trail.length ? [] : journeys.map(first),
      picked: trail.slice(-1),
      target: rivals.length ? rivals.map(last) : [...onward, ...ahead.map(last)],
      far: far.filter((cell) => !onward.includes(cell)),
      hinted: hint,
    },
    usualRoutes(),
  );
  board.carry(trail[0], trail.length > 1 && trail.at(-1));
  showChoices(rivals, board.areLow(rivals.flatMap(({ path }) => path)), {
    choose: make,
    point: (move) => board.trace([move.path]),
  });
  showOffBoard(offBoard);
  $("off-board").querySelector(".hinted")?.classList.remove("hinted");
  $("end-move").hidden = !here.length;
  $("placing").hidden = !(journeys.length && placements.length);
  $("placing").setAttribute("aria-pressed", placing);
  $("prompt").textContent = prompt(places, ahead, here);
}

function prompt(places, ahead, here) {
  const { trail, rivals } = picking;
  if (!mayMove()) return session.view.outcome ? "The game is over." : "";
  if (rivals.length) return "Which of these?";
  if (here.length) return "Go on, or stop here.";
  if (trail.length) return `Where to from ${trail.at(-1)}?`;
  const advice = places ? ahead.length && "Click a marked cell." : "Click or drag a marked piece.";
  return `${session.view.remark} ${advice || ""}`.trim();
}

$("end-move").onclick = () => settle(sorted().here);

$("placing").onclick = () => update({ ...NOTHING, placing: !picking.placing });

$("table").onkeydown = ({ key }) => {
  if (key !== "Escape") return;
  if (picking.trail.length) board.focus(picking.trail[0]);
  update(NOTHING);
};

listen(() => {
  const { view } = session;
  board.show(view.board);
  update(view === shown && mayMove() ? {} : NOTHING);
  shown = view;
});
