// The chooser for moves that the same clicks could mean, such as promotions.

import { $, html, icon, picture, put, whenChanged } from "./dom.js";

const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

// It stands over the half of the board that the moves leave free.
export const showChoices = whenChanged((moves, isAbove, { choose, point }) => {
  const button = (move) =>
    html(
      "button",
      { onclick: () => choose(move), onmouseenter: () => point(move), onfocus: () => point(move) },
      move.picture && picture(move.picture),
      move.piece && icon(move.piece),
      move.text,
    );
  put($("choices"), moves.map(button)).classList.toggle("above", isAbove);
  $("choices").firstChild?.focus();
});

$("choices").onkeydown = (event) => {
  if (!(event.key in STEPS)) return;
  const buttons = [...$("choices").children];
  buttons.at((buttons.indexOf(event.target) + STEPS[event.key]) % buttons.length).focus();
  event.preventDefault();
  event.stopPropagation();
};
