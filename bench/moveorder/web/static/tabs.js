// Which of the two views is shown.

import { $, action } from "./dom.js";
import { change, listen, session } from "./session.js";

const TABS = ["play", "inspect"];

for (const tab of TABS) $(`show-${tab}`).onclick = action(() => change(() => ({ tab })));

listen(() => {
  for (const tab of TABS) {
    $(tab).hidden = tab !== session.state.tab;
    $(`show-${tab}`).setAttribute("aria-pressed", tab === session.state.tab);
  }
});
