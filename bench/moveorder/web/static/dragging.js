// Dragging a piece over a board, by mouse, pen or finger.

const SLACK = 8; // pixels that a click may stray

const cellAt = ({ clientX, clientY }) =>
  document.elementFromPoint(clientX, clientY)?.closest("[data-cell]")?.dataset.cell;

// `pieceAt(cell)` gives the cell on which the server drew the piece to be dragged from there, if
// any. `lift(cell)` begins a drag, and `drop(from, to)` ends it, perhaps off the board.
export function watchDrags(layer, board, { pieceAt, lift = () => {}, drop }) {
  let drag = null;

  layer.addEventListener("pointerdown", (event) => {
    const cell = cellAt(event);
    const piece = event.isPrimary && !event.button && cell && pieceAt(cell);
    drag = piece ? { cell, piece, x: event.clientX, y: event.clientY } : null;
  });

  layer.addEventListener("pointermove", (event) => {
    if (!drag || !event.buttons) return;
    if (!drag.isLifted) {
      if (Math.hypot(event.clientX - drag.x, event.clientY - drag.y) < SLACK) return;
      drag.isLifted = true;
      layer.setPointerCapture(event.pointerId); // so that no cell hears a click at the end
      lift(drag.cell);
    }
    const point = new DOMPoint(event.clientX, event.clientY);
    board.carry(drag.piece, point.matrixTransform(layer.getScreenCTM().inverse()));
  });

  const end = (event) => {
    const { isLifted, cell } = drag ?? {};
    drag = null;
    if (isLifted) drop(cell, event.type === "pointerup" ? cellAt(event) : undefined);
  };
  layer.addEventListener("pointerup", end);
  layer.addEventListener("pointercancel", end);

  // A finger on a piece drags it. Anywhere else it scrolls the page.
  const holdStill = (event) => drag && event.preventDefault();
  board.parent.addEventListener("touchmove", holdStill, { passive: false });
}
