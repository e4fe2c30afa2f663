// The move library: its part in this game, and teaching it.

import { ask } from "./api.js";
import { $, count } from "./dom.js";
import { action, tell } from "./messages.js";
import { positionOf } from "./record.js";
import { change, listen, session } from "./session.js";

function lesson({ before, after, changed }, { winner }) {
  if (changed) {
    return `The library has learned from this game. It had ${count(before, "move")} and has ${after}.`;
  }
  const cause =
    winner === null ? "A draw teaches nothing" : "This game has no endgame move to rate";
  return `${cause}, so the library is as it was.`;
}

$("teach").onclick = action(async () => {
  const { state, view } = session;
  const { record } = state;
  $("teach").disabled = true;
  try {
    const taught = await ask("teach", { ...positionOf(record), claim: record.claim });
    session.rules.library = taught.after;
    await change((now) => now.record === record && { record: { ...record, taught: true } });
    tell(lesson(taught, view.outcome));
  } finally {
    $("teach").disabled = false;
  }
});

listen(() => {
  const { rules, state, view } = session;
  const hits = state.record.efforts.filter((effort) => effort?.source === "library").length;
  const part = `${count(hits, "library move")} ${view.outcome ? "took part" : "so far"}.`;
  $("library-note").textContent =
    rules.library === null ? "" : `${part} The library holds ${count(rules.library, "move")}.`;
  $("teach").hidden = !view.outcome || rules.library === null || state.record.taught;
});
