// Which of the two views is shown.

import { $ } from "./dom.js";
import { action } from "./messages.js";
import { change, listen, session } from "./session.js";

const TABS = ["play", "inspect"];

for (const tab of TABS) $(`show-${tab}`).onclick = action(() => change(() => ({ tab })));

listen(() => {
  for (const tab of TABS) {
    $(tab).hidden = tab !== session.state.tab;
    $(`show-${tab}`).setAttribute("aria-pressed", tab === session.state.tab);
  }
  const above = $(session.state.tab === "play" ? "now" : "comparison");
  if (above.nextSibling !== $("notices")) above.after($("notices"));
});
