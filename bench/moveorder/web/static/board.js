// The server's picture of a board, under cells that take clicks, drags and keys.

import { picture, put, shape } from "./dom.js";
import { watchDrags } from "./dragging.js";

const HALF = 30; // of a cell
const ARROW_KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const SAID = {
  movable: "can move",
  picked: "chosen",
  target: "legal move",
  far: "by several hops",
  hinted: "hint",
};

export class Board {
  #cells = new Map();
  #shown = null;
  #layout = "";
  #cursor = null;
  #carried = null; // the piece that is drawn away from its cell
  #drawing = shape("svg");
  #routes = shape("g", { class: "routes" });
  #layer = shape("svg", { class: "cells", role: "group", "aria-label": "Cells" });

  // `drags` is as for `watchDrags`. `onPoint` hears which cell the mouse or the cursor is on.
  constructor(parent, onPick, { drags, onPoint = () => {} } = {}) {
    Object.assign(this, { parent, onPick, onPoint });
    this.#layer.addEventListener("keydown", (event) => this.#press(event));
    if (drags) watchDrags(this.#layer, this, drags);
    put(parent, this.#drawing, this.#layer);
  }

  show(board) {
    if (board === this.#shown) return;
    this.#shown = board;
    this.#carried = null;
    const drawing = picture(board.svg);
    this.#drawing.replaceWith(drawing);
    this.#drawing = drawing;
    this.parent.parentNode.style.setProperty("--shape", board.box[2] / board.box[3]);
    const layout = JSON.stringify(board.cells.map(({ name, x, y }) => [name, x, y]));
    if (layout !== this.#layout) this.#layOut(board);
    this.#layout = layout;
    for (const { name, holds } of board.cells) this.#cells.get(name).holds = holds;
    this.mark();
  }

  // `marks` gives the names of cells for each key of SAID.
  mark(marks = {}, routes = []) {
    for (const [name, cell] of this.#cells) {
      const kinds = Object.keys(SAID).filter((kind) => marks[kind]?.includes(name));
      const words = [name, cell.holds, ...kinds.map((kind) => SAID[kind])];
      cell.element.setAttribute("class", ["cell", ...kinds].join(" "));
      cell.element.setAttribute("aria-label", words.join(", "));
    }
    this.trace(routes);
  }

  trace(routes) {
    const point = (name) => `${this.#cells.get(name).x},${this.#cells.get(name).y}`;
    const line = (route) => shape("polyline", { points: route.map(point).join(" ") });
    put(this.#routes, routes.filter((route) => route.length > 1).map(line));
  }

  // Draws the piece of a cell at a point or on another cell. Without one, the piece goes back.
  carry(name, to) {
    const move = (piece, { x, y }) => piece.setAttribute("transform", `translate(${x} ${y})`);
    if (this.#carried) move(this.#carried.piece, this.#carried.home);
    const home = to && this.#cells.get(name);
    const piece = home && this.#pieceOn(home);
    this.#carried = piece && { piece, home };
    if (piece) move(this.#drawing.appendChild(piece), this.#cells.get(to) ?? to);
  }

  #pieceOn({ x, y }) {
    return [...this.#drawing.querySelectorAll(":scope > g[transform]")].find((group) => {
      const { e, f } = group.transform.baseVal.getItem(0).matrix;
      return Math.hypot(e - x, f - y) < 1;
    });
  }

  areLow(names) {
    const [, top, , height] = this.#shown.box;
    return names.reduce((sum, name) => sum + this.#cells.get(name).y - top - height / 2, 0) > 0;
  }

  #layOut({ box, cells, round }) {
    const outline = (inset, name) =>
      shape("rect", {
        class: name,
        x: inset - HALF,
        y: inset - HALF,
        width: 2 * (HALF - inset),
        height: 2 * (HALF - inset),
        rx: round ? HALF : inset,
      });
    if (!cells.some(({ name }) => name === this.#cursor)) this.#cursor = cells[0]?.name;
    const elementOf = ({ name, x, y }) =>
      shape(
        "g",
        {
          transform: `translate(${x} ${y})`,
          role: "button",
          tabindex: name === this.#cursor ? 0 : -1,
          "data-cell": name,
          onclick: () => this.#choose(name),
          onmouseenter: () => this.onPoint(name),
          onmouseleave: () => this.onPoint(null),
        },
        shape("title", {}, name),
        outline(0, "area"),
        outline(2, "frame"),
        shape("circle", { class: "dot", r: 9 }),
      );
    this.#cells = new Map(cells.map((cell) => [cell.name, { ...cell, element: elementOf(cell) }]));
    this.#layer.setAttribute("viewBox", box.join(" "));
    put(
      this.#layer,
      this.#routes,
      [...this.#cells.values()].map(({ element }) => element),
    );
  }

  focus(name) {
    this.#cursor = name;
    for (const [other, { element }] of this.#cells) element.tabIndex = other === name ? 0 : -1;
    this.#cells.get(name)?.element.focus({ preventScroll: true });
  }

  #choose(name) {
    this.focus(name);
    this.onPick(name);
  }

  #goTo({ name, element }) {
    this.focus(name);
    element.scrollIntoView({ block: "nearest" });
    this.onPoint(name);
  }

  #press(event) {
    const from = this.#cells.get(event.target.dataset.cell);
    if (!from || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === "Enter" || event.key === " ") this.#choose(from.name);
    else if (event.key in ARROW_KEYS) this.#goTo(this.#neighbour(from, ARROW_KEYS[event.key]));
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  // The nearest cell in a direction. Straying sideways costs a little more than going on.
  #neighbour(from, [across, down]) {
    const cost = ({ x, y }) => {
      const ahead = (x - from.x) * across + (y - from.y) * down;
      const aside = Math.abs((x - from.x) * down + (y - from.y) * across);
      return ahead > 1 ? ahead + (across ? 3 : 0.9) * aside : Infinity;
    };
    return [...this.#cells.values()].reduce((a, b) => (cost(b) < cost(a) ? b : a), from);
  }
}
