// What earlier versions of the page stored, brought to the present shape. It is all done here.

// Version 1 had words of its own for some of the subject's keys, and only its seats had names.
export function tabFrom1(state) {
  const agentOf = ({ seconds, ...keys }) => ({ ...keys, time_limit: seconds });
  const comparisonOf = ({ second, ...keys }) => ({ ...keys, ordering: second });
  const { record, series } = state;
  const seats = state.seats.map((seat) => ({ ...seat, agent: agentOf(seat.agent) }));
  const tallies = series?.tallies.map((tally, seat) => ({ ...seats[seat], ...tally }));
  const inFile = Object.values(record.tags);
  return tabFrom2({
    ...state,
    record: { ...record, names: seats.map(({ name }) => name), isLoaded: inFile.length > 0 },
    seats: seats.map((seat) => (inFile.includes(seat.name) ? { ...seat, name: "" } : seat)),
    series: series && { ...series, tallies },
    comparison: state.comparison && comparisonOf(state.comparison),
  });
}

// In version 2 a depth of 0 meant a random agent, and an algorithm could have `prefetch`.
function keysFrom2({ depth, algorithm, ...keys }) {
  return {
    ...keys,
    ...(depth === 0 ? { random: true } : { depth }),
    algorithm: algorithm?.replace(/,\s*prefetch\s*=\s*\w+|prefetch\s*=\s*\w+\s*,?\s*/, ""),
  };
}

// Its two trees shared all keys but the ordering, and a preset forgot what it had replaced.
function tableFrom2({ seats, series, comparison, ...table }) {
  const under = ({ preset }, ordering) => preset && { displaced: { ordering } };
  const seated = ({ agent, ...seat }) => ({
    ...seat,
    agent: { ...keysFrom2(agent), ...under(agent, "tt+history-ads") },
  });
  const { first, ...second } = comparison ?? {};
  const { depth, random: _, ...shared } = keysFrom2(second);
  return {
    ...table,
    seats: seats.map(seated),
    series: series && { ...series, tallies: series.tallies.map(seated) },
    comparison: comparison && [
      { ...shared, depth, ordering: first },
      { ...shared, ...under(shared, "history-ads") },
    ],
  };
}

export function tabFrom2(state) {
  const shelved = Object.entries(state.shelf ?? {}).map(([name, each]) => [name, tableFrom2(each)]);
  return { ...tableFrom2(state), shelf: Object.fromEntries(shelved) };
}

// Both versions listed each line of a game by itself, and without its seats.
export const linesFrom2 = (records) =>
  records.map(({ time, result, ...record }) => ({
    record: { isLoaded: !record.names, ...record }, // version 1 has its names in its tags
    length: record.moves.length,
    lately: record.moves.slice(-6),
    result,
    time,
  }));
