// A person's move goes into the game. Here it is typed; moving.js makes one on the board.

import { ask } from "./api.js";
import { lap } from "./clock.js";
import { $, html, put } from "./dom.js";
import { action } from "./messages.js";
import { extended, positionOf } from "./record.js";
import { change, isAtEnd, listen, session } from "./session.js";

// In an earlier position a person may try another move for any seat.
export const mayMove = () =>
  session.view.legal.length > 0 && (!isAtEnd() || session.state.seats[session.view.turn].isPerson);

// The move that the game has next only steps forward.
export function play(text, view = session.view) {
  return change((state) => {
    if (session.view !== view) return null;
    if (view.moves[view.at] === text) return { at: view.at + 1 };
    const record = extended(state.record, view.at, text, { source: "person", ms: lap() });
    return { record, at: null, paused: false };
  });
}

$("typing").onsubmit = action(async () => {
  const { state, view } = session;
  const text = $("typed").value.trim();
  if (!text) return;
  if (!mayMove()) throw new Error(view.outcome ? "The game is over." : "It is an agent's turn.");
  // A move has many spellings, and the server knows which is its own.
  const position = positionOf(state.record, view.at);
  const meant = view.legal.find(({ name }) => name === text)?.text ?? text;
  const refuse = (error) => {
    const byNumber = view.legal.some((move) => move.name !== move.text); // as the server lists them
    throw byNumber && !error.passed ? new Error(`“${text}” is none of the buttons' moves.`) : error;
  };
  const asked = { ...position, moves: [...position.moves, meant] };
  const { moves } = await ask("view", asked).catch(refuse);
  await play(moves.at(-1), view);
  $("typed").value = "";
});

listen(() => {
  put(
    $("legal"),
    session.view.legal.map(({ name }) => html("option", { value: name })),
  );
  $("submit-move").disabled = !mayMove();
});
