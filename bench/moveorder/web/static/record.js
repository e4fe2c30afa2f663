// The record of a game, and what becomes of it when it is played on or cut short.

export const chance = () => Math.floor(Math.random() * 2 ** 31);

// Tags that describe a game's course, and stop being true when its moves change.
const COURSE = /^(PlyCount|TotalPlyCount|Termination|CurrentPosition|FinalFEN|End(Date|Time))$/i;

export const newRecord = (game, given = {}) => ({
  id: chance(),
  game,
  start: null,
  moves: [],
  efforts: [], // for each move played here: its source and its milliseconds
  comments: {},
  isAnnotated: false, // here, and not only in its file
  tags: {},
  names: null, // by seat; the session fills them in
  isLoaded: false, // so its names are those of its file
  claim: null,
  taught: false,
  ...given,
});

export const positionOf = ({ game, start, moves }, at) => ({
  game,
  start,
  moves: moves.slice(0, at),
});

// Another line of a file's finished game is no longer that game, nor its players'.
export function shortened(record, plies) {
  const comments = Object.entries(record.comments).filter(([played]) => played <= plies);
  const tags = Object.entries(record.tags).filter(([name]) => !COURSE.test(name));
  return {
    ...record,
    moves: record.moves.slice(0, plies),
    efforts: record.efforts.slice(0, plies),
    comments: Object.fromEntries(comments),
    tags: Object.fromEntries(tags),
    claim: null,
    taught: false,
    ...(record.claim?.kind === "recorded" && { tags: {}, names: null, isLoaded: false }),
  };
}

export function extended(record, plies, move, effort) {
  const { moves, efforts, ...rest } = shortened(record, plies);
  return {
    ...rest,
    moves: [...moves, move],
    efforts: [...moves.map((_, ply) => efforts[ply] ?? null), effort],
  };
}

// How many of a record's moves a later one lacks.
export function movesLost(record, later) {
  const kept = record.moves.findIndex((move, ply) => move !== later.moves[ply]);
  if (record.id !== later.id) return record.moves.length;
  return kept < 0 ? 0 : record.moves.length - kept;
}

export const resultOf = ({ winner, reason }, seats) =>
  (winner === null ? "Drawn" : `${seats[winner].name} wins`) + (reason && ` (${reason})`);
