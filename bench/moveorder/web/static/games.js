// Choosing a game and its parameters, and starting again.

import { $, action, html, options, put, whenChanged } from "./dom.js";
import { control, parsed } from "./keys.js";
import { beginGame, change, listen, newRecord, session } from "./session.js";

function specWith(changed, value) {
  const { name, parameters } = session.rules;
  const written = (each) => (each.name === changed ? JSON.stringify(value) : each.value);
  return `${name}(${parameters.map((each) => `${each.name}=${written(each)}`).join(", ")})`;
}

// After a refusal the controls show the game that goes on.
const begin = (spec) => action(() => beginGame(newRecord(spec)).finally(() => showRules(true)))();

function field(parameter) {
  const { name, value } = parameter;
  const { input, read } = control(parameter);
  input.onchange = () => begin(specWith(name, read() ?? parsed(value)));
  return html(
    "label",
    { title: name === "move_limit" ? "In rounds" : session.rules.summary },
    name.replaceAll("_", " "),
    input,
  );
}

const layOut = whenChanged(() => {
  const { overview, rules } = session;
  put($("game"), options(overview.games.map(({ name }) => [name, name])));
  put($("parameters"), rules.parameters.map(field));
  $("game").title = rules.summary;
  document.title = `${rules.name} · moveorder`;
});

function showRules(resets = false) {
  const { name, parameters } = session.rules;
  layOut(name);
  $("game").value = name;
  for (const { name: key, value } of parameters) {
    const input = $("parameters").querySelector(`[name=${key}]`);
    if (resets || input !== document.activeElement) input.value = parsed(value);
  }
}

$("game").onchange = () => {
  const { value } = $("game");
  const { first_game: first } = session.overview;
  begin(first.split("(")[0] === value ? first : value);
};

$("restart").onclick = action(() => beginGame(newRecord(session.state.record.game)));

$("flip").onclick = action(() => change(({ flipped }) => ({ flipped: !flipped })));

listen(showRules);
