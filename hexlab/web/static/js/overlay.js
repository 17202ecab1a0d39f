// The analysis drawn on the board: the current under the stones, and the marks between them.

import { chosenAnswer } from "./answers.js";
import { overStones, underStones } from "./board.js";
import { byId, svg, whenChanged } from "./dom.js";
import { RADIUS, centre, centreOf, hexagon, moveTo, placeOf } from "./geometry.js";
import { known } from "./position_analysis.js";
import { analysedPly, page, position, state } from "./state.js";
import { other } from "./tree.js";

const [proofs, candidates, expected] = [svg("g"), svg("g"), svg("g")];
overStones.append(proofs, candidates, expected);

const isCell = (move) => /^[a-s]\d\d?$/.test(move);
const compact = new Intl.NumberFormat("en", { notation: "compact" });

/** Relative to the busiest cell: on a large board, no cell carries much of the total. */
const drawCurrent = whenChanged((shares, colour) => {
  const most = Math.max(...Object.values(shares ?? {}));
  const tint = ([name, share]) =>
    svg("polygon", {
      class: `current ${colour}`,
      points: hexagon(RADIUS - 0.4),
      transform: moveTo(name),
      opacity: (0.85 * share) / most,
    });
  const carrying = Object.entries(shares ?? {}).filter(([, share]) => share > 0);
  byId("board").classList.toggle("tinted", carrying.length > 0);
  underStones.replaceChildren(...carrying.map(tint));
});

const drawCandidates = whenChanged((values, measure, chosen, stone) => {
  const marked = Object.entries(values ?? {}).filter(([move]) => isCell(move));
  const most = Math.max(...marked.map(([, value]) => value));
  const kinds = (move, value) =>
    `${value === most ? "best" : ""} ${move === stone ? "on-stone" : ""}`;
  const mark = ([move, value]) =>
    svg(
      "g",
      { class: `candidate ${kinds(move, value)}`, transform: moveTo(move) },
      value === most && svg("rect", { x: -13.5, y: -7.5, width: 27, height: 15, rx: 4 }),
      svg(
        "text",
        { "font-weight": value >= most / 2 ? 700 : 400 },
        measure === "weight" ? value.toFixed(2).replace(/^0/, "") : compact.format(value),
      ),
    );
  candidates.replaceChildren(...marked.map(mark));
  if (isCell(chosen)) {
    const points = hexagon(RADIUS - 1.5);
    candidates.append(svg("polygon", { class: "chosen", points, transform: moveTo(chosen) }));
  }
});

const drawLine = whenChanged((line, mover) => {
  const stone = (move, index) => {
    const colour = index % 2 ? other(mover) : mover;
    return svg(
      "g",
      { class: "expected", transform: moveTo(move) },
      svg("circle", { class: `stone ${colour}`, r: 10 }),
      svg("text", { class: `stone-number on-${colour}` }, index + 1),
    );
  };
  expected.replaceChildren(...(line?.every(isCell) ? line.map(stone) : []));
});

/** A connection to a border ends beside its nearest cell. */
function endPoint(end, carrier) {
  if (isCell(end)) return centreOf(end);
  const axis = Number(end === "top" || end === "bottom");
  const edge = end === "top" || end === "left" ? 0 : state.game.size - 1;
  const onEdge = carrier.map(placeOf).filter((place) => place[axis] === edge);
  const along = onEdge.reduce((sum, place) => sum + place[1 - axis], 0) / onEdge.length;
  return onEdge.length ? centre(...[along, along].with(axis, edge + (edge ? 0.6 : -0.6))) : null;
}

function connection({ colour, ends, carrier }) {
  const points = ends.map((end) => endPoint(end, carrier));
  return svg(
    "g",
    { class: `connection ${colour}` },
    points.every(Boolean) && svg("polyline", { points: points.join(" ") }),
    carrier.map((name) =>
      svg("circle", { r: 2.6, cy: colour === "black" ? -12 : 12, transform: moveTo(name) }),
    ),
  );
}

const drawProofs = whenChanged((exact, wanted) => {
  const outline = (kind) => (name) =>
    svg("polygon", { class: kind, points: hexagon(RADIUS - 3), transform: moveTo(name) });
  const marks = {
    cells: () => [
      ...(exact.must_play ?? []).map(outline("must-play")),
      ...[exact.move].filter(isCell).map(outline("winning")),
    ],
    connections: () => exact.connections.map(connection),
  };
  proofs.replaceChildren(...((exact && marks[wanted]?.()) ?? []));
});

export function renderOverlay() {
  const { analysis: wanted, circuit, marks, exact } = state.view;
  const analysis = wanted && known.analysis?.size === state.game.size ? known.analysis : null;
  underStones.classList.toggle("stale", !known.fresh);
  drawCurrent(analysis?.currents[circuit], circuit);
  const weight = analysis && known.fresh ? analysis.candidates : null;
  const answer = wanted ? chosenAnswer() : null;
  drawCandidates({ weight, visits: answer?.visits }[marks], marks, answer?.move, position().placed);
  drawLine(marks === "line" ? answer?.line : null, page.positions[analysedPly()].to_move);
  drawProofs(wanted ? known.exact : null, exact);
}
