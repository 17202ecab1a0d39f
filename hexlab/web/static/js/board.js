// The board: its frame and cells, the stones, and play by mouse or keyboard.

import { byId, svg, whenChanged } from "./dom.js";
import {
  RADIUS,
  cellName,
  centre,
  centreOf,
  hexagon,
  letter,
  moveTo,
  rounded,
} from "./geometry.js";
import { t } from "./language.js";
import { columnName, moveName, rowNumber } from "./notation.js";
import { playMove } from "./play.js";
import { COLOURS, humanToMove, page, position, state } from "./state.js";

const STONE = 14.2;
// In cells from the outer ones. A large board is drawn small, so its coordinates need more room.
const MARGINS = { usual: { frame: 1.22, labels: 0.86 }, large: { frame: 1.6, labels: 1.08 } };
const SMALLEST_FILLING_SIZE = 7;
const LARGE_SIZE = 14;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const board = byId("board");
const frame = svg("g");
const cells = svg("g", { class: "cells" });
const stones = svg("g");
const ghost = svg("circle", { r: STONE });
const focus = svg("polygon", { class: "focus", points: hexagon(RADIUS - 1) });
export const underStones = svg("g");
export const overStones = svg("g");
board.append(frame, cells, underStones, stones, overStones, ghost, focus);

let focused = [0, 0];
let hovered = null;

const range = (length) => [...Array(length).keys()];
const holder = (name) => COLOURS.find((colour) => position()[colour].includes(name));

function coordinates(size, margin) {
  const label = (text, [x, y], edge) => svg("text", { x, y, class: `coordinate on-${edge}` }, text);
  return [-margin, size - 1 + margin].flatMap((outside) =>
    range(size).flatMap((index) => [
      label(columnName(letter(index)), centre(index, outside), "black"),
      label(rowNumber(index + 1), centre(outside, index), "white"),
    ]),
  );
}

const drawEmptyBoard = whenChanged((size) => {
  const margins = MARGINS[size >= LARGE_SIZE ? "large" : "usual"];
  const [near, far] = [-margins.frame, size - 1 + margins.frame];
  const corners = [centre(near, near), centre(far, near), centre(far, far), centre(near, far)];
  const middle = centre((size - 1) / 2, (size - 1) / 2);
  const outline = rounded(corners, [44, 18, 44, 18]);
  const edges = corners.map((corner, side) =>
    svg("polygon", {
      class: `edge ${COLOURS[side % 2]}`,
      points: [middle, corner, corners[(side + 1) % 4]].join(" "),
    }),
  );
  frame.replaceChildren(
    svg("clipPath", { id: "frame" }, svg("path", { d: outline })),
    svg("g", { "clip-path": "url(#frame)" }, edges),
    svg("path", { class: "outline", d: outline }),
    ...coordinates(size, margins.labels),
  );
  const names = range(size).flatMap((row) => range(size).map((column) => cellName(column, row)));
  cells.replaceChildren(
    ...names.map((name) =>
      svg("polygon", {
        class: "cell",
        "data-cell": name,
        points: hexagon(),
        transform: moveTo(name),
      }),
    ),
  );
  // A tiny board gets a margin instead of giant stones. The rounded corners save some width.
  const span = Math.max(size, (size + SMALLEST_FILLING_SIZE) / 2) - 1 + 2 * margins.frame;
  const [fullWidth, fullHeight] = centre(span, span);
  const [width, height] = [fullWidth - RADIUS, fullHeight + 2];
  board.setAttribute("viewBox", [middle[0] - width / 2, middle[1] - height / 2, width, height]);
  board.classList.toggle("large", size >= LARGE_SIZE);
  board.style.setProperty("--size", size);
  focused = [size >> 1, size >> 1];
  focus.setAttribute("transform", moveTo(cellName(...focused)));
});

/** Links between the chain's stones, which leave the stones' numbers free. */
function chainMarks(chain) {
  const links = chain.slice(1).map((name, index) => {
    const [[x, y], [toX, toY]] = [centreOf(chain[index]), centreOf(name)];
    const at = (share) => [x + (toX - x) * share, y + (toY - y) * share];
    return svg("path", { class: "chain", d: `M${at(0.43)} L${at(0.57)}` });
  });
  const ring = (name) => svg("circle", { class: "chain-ring", r: STONE, transform: moveTo(name) });
  return [...links, ...chain.map(ring)];
}

const drawStones = whenChanged((positions, cursor, numbered) => {
  const shown = positions[cursor];
  const numbers = new Map(positions.slice(0, cursor + 1).map(({ placed }, ply) => [placed, ply]));
  const stone = (name, colour) =>
    svg(
      "g",
      { transform: moveTo(name), "data-stone": name, "data-colour": colour },
      svg("circle", { class: `stone ${colour}`, r: STONE }),
      name === shown.placed && svg("circle", { class: "last-move", r: numbered ? STONE - 2 : 5 }),
      numbered && svg("text", { class: `stone-number on-${colour}` }, numbers.get(name)),
    );
  stones.replaceChildren(
    ...COLOURS.flatMap((colour) => shown[colour].map((name) => stone(name, colour))),
    ...chainMarks(shown.chain),
  );
});

/** In a narrow window, a large board scrolls sideways. */
function scrollSidewaysTo(name) {
  const cell = cells.querySelector(`[data-cell=${name}]`).getBoundingClientRect();
  const pane = byId("pane").getBoundingClientRect();
  const hiddenOnTheLeft = Math.max(0, pane.left - (cell.left - cell.width));
  const hiddenOnTheRight = Math.max(0, cell.right + cell.width - pane.right);
  byId("pane").scrollLeft += hiddenOnTheRight - hiddenOnTheLeft;
}

const showLastMove = whenChanged((placed) => placed && scrollSidewaysTo(placed));

function drawGhost() {
  const shown = hovered && !holder(hovered);
  ghost.setAttribute("class", `ghost stone ${position().to_move} ${shown ? "shown" : ""}`);
  if (shown) ghost.setAttribute("transform", moveTo(hovered));
}

export function renderBoard() {
  drawEmptyBoard(state.game.size, state.game.championship);
  drawStones(page.positions, state.cursor, state.view.numbers);
  board.classList.toggle("playable", humanToMove());
  board.classList.toggle("numbered", state.view.numbers);
  showLastMove(position().placed, state.view.numbers);
  if (document.activeElement === board) markFocus();
  drawGhost();
}

function moveFocus(steps) {
  focused = focused.map((at, axis) => Math.max(0, Math.min(at + steps[axis], state.game.size - 1)));
  markFocus();
  focus.scrollIntoView({ block: "nearest", inline: "nearest" });
  scrollSidewaysTo(cellName(...focused));
}

function markFocus() {
  const name = cellName(...focused);
  focus.setAttribute("transform", moveTo(name));
  const text = `${moveName(name)} ${t(holder(name) ?? "empty")}`;
  if (byId("spoken").textContent !== text) byId("spoken").textContent = text;
}

export function wireBoard() {
  cells.onclick = (event) => playMove(event.target.dataset.cell);
  cells.onpointerover = cells.onpointerleave = (event) => {
    hovered = event.target.dataset.cell;
    drawGhost();
  };
  // Only Tab focuses the board, so after a click the arrow keys still walk through the game.
  board.onmousedown = (event) => {
    event.preventDefault();
    document.activeElement.blur();
  };
  board.onfocus = () => moveFocus([0, 0]);
  board.onblur = () => byId("spoken").replaceChildren();
  board.onkeydown = (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key in ARROWS) moveFocus(ARROWS[event.key]);
    else if (event.key === "Enter" || event.key === " ") playMove(cellName(...focused));
    else if (event.key === "Escape") board.blur();
    else return;
    event.preventDefault();
  };
}
