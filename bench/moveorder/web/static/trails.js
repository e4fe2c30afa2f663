// What a move may still become, once a piece has been taken along a trail of cells.
// A game lists each route as a move of its own, or else gives the `hops` from every cell.

export const first = ({ path }) => path[0];
export const last = ({ path }) => path.at(-1);
export const routeOf = (move) => move.route ?? move.path;

// `here` are the moves that end with the trail, `ahead` those that a click on their last cell
// would make, and `onward` the cells that may lengthen the trail.
export function prospects(journeys, hops, trail) {
  const own = journeys.filter((move) => first(move) === trail[0]);
  const head = trail.at(-1);
  if (hops) {
    const onward = (hops[head] ?? []).filter((cell) => !trail.includes(cell));
    const hasHopped = trail.length > 1;
    const ahead = hasHopped ? own.filter((move) => onward.includes(last(move))) : own;
    return { here: own.filter((move) => last(move) === head), ahead, onward };
  }
  const fitting = own.filter(({ path }) => trail.every((cell, step) => path[step] === cell));
  const ahead = fitting.filter(({ path }) => path.length > trail.length);
  const here = fitting.filter(({ path }) => path.length === trail.length);
  return { here, ahead, onward: ahead.map(({ path }) => path[trail.length]) };
}
