// The game's own account of its goal and rules. It stays open until it is closed for that game.

import { $, html, put, whenChanged } from "./dom.js";
import { change, listen, session } from "./session.js";

const show = whenChanged((name, description) => {
  const [goal, ...rules] = description.split("\n\n");
  $("goal").textContent = goal;
  put(
    $("rules-text"),
    rules.map((paragraph) => html("p", {}, paragraph)),
  );
  $("how").open = !session.state.known.includes(name);
});

$("how").ontoggle = () =>
  change(({ known }) => {
    const others = known.filter((name) => name !== session.rules.name);
    return { known: $("how").open ? others : [...others, session.rules.name] };
  });

listen(() => show(session.rules.name, session.rules.description));
