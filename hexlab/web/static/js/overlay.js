// The analysis drawn on the board: the current under the stones, the candidates between them.

import { overStones, underStones } from "./board.js";
import { byId, svg, whenChanged } from "./dom.js";
import { RADIUS, hexagon, moveTo } from "./geometry.js";
import { decision, insight } from "./position_analysis.js";
import { SWAP, state } from "./state.js";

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

const drawCandidates = whenChanged((values, measure, chosen) => {
  const marked = Object.entries(values ?? {}).filter(([move]) => move !== SWAP);
  const most = Math.max(...marked.map(([, value]) => value));
  const mark = ([move, value]) =>
    svg(
      "g",
      { class: `candidate ${value === most ? "best" : ""}`, transform: moveTo(move) },
      value === most && svg("rect", { x: -13.5, y: -7.5, width: 27, height: 15, rx: 4 }),
      svg(
        "text",
        { "font-weight": value >= most / 2 ? 700 : 400 },
        measure === "weight" ? value.toFixed(2).replace(/^0/, "") : compact.format(value),
      ),
    );
  overStones.replaceChildren(...marked.map(mark));
  if (chosen && chosen !== SWAP) {
    const points = hexagon(RADIUS - 1.5);
    overStones.append(svg("polygon", { class: "chosen", points, transform: moveTo(chosen) }));
  }
});

export function renderOverlay() {
  const { analysis: wanted, circuit, marks } = state.view;
  const analysis = wanted && insight.analysis?.size === state.game.size ? insight.analysis : null;
  drawCurrent(analysis?.currents[circuit], circuit);
  const weight = analysis && insight.fresh ? analysis.candidates : null;
  const report = wanted ? decision() : null;
  drawCandidates({ weight, visits: report?.visits }[marks], marks, report?.move);
}
