// Choosing a game and its parameters, and starting again.

import { $, action, html, options, put, whenChanged } from "./dom.js";
import { beginGame, change, listen, newRecord, session } from "./session.js";

function specWith(changed, value) {
  const { name, parameters } = session.rules;
  const given = parameters.map((each) => `${each.name}=${each === changed ? value : each.value}`);
  return `${name}(${given.join(", ")})`;
}

// After a refusal the controls show the game that goes on.
const begin = (spec) => action(() => beginGame(newRecord(spec)).finally(() => showRules(true)))();

function control(parameter) {
  const { name, value, choices, range } = parameter;
  const onchange = ({ target }) => begin(specWith(parameter, target.value));
  const field = choices.length
    ? html(
        "select",
        { name, onchange },
        options(
          choices.map((each) => [each, each]),
          value,
        ),
      )
    : html("input", { name, onchange, value, type: "number", min: range[0], max: range[1] });
  return html(
    "label",
    { title: name === "move_limit" ? "In rounds" : session.rules.summary },
    name.replaceAll("_", " "),
    field,
  );
}

const layOut = whenChanged(() => {
  const { overview, rules } = session;
  put($("game"), options(overview.games.map(({ name }) => [name, name])));
  put($("parameters"), rules.parameters.map(control));
  $("game").title = rules.summary;
  document.title = `${rules.name} · moveorder`;
});

function showRules(resets = false) {
  const { name, parameters } = session.rules;
  layOut(name);
  $("game").value = name;
  for (const { name: key, value } of parameters) {
    const field = $("parameters").querySelector(`[name=${key}]`);
    if (resets || field !== document.activeElement) field.value = value;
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
