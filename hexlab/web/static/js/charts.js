// The two small charts of the analysis panel, drawn in pixels at their present size.

import { byId, svg } from "./dom.js";
import { t } from "./language.js";
import { goTo } from "./play.js";

const SHORTEST_AXIS = 10;
const SMALLEST_RANGE_OF_E = 1.15;

/** Three decimals; the server sends an infinite value as null. */
export const decimal = (value) => (value === null ? "∞" : value.toFixed(3));

const rule = (x1, y1, x2, y2) => svg("line", { class: "rule", x1, y1, x2, y2 });

/**
 * E along the game, on a log scale that fits it. The top edge stands for 0, the bottom for ∞.
 * `chances` are [ply, Black's chance to win], with 100% at the top.
 */
export function drawGraph(evaluations, chances, cursor) {
  const graph = byId("graph");
  const { width, height } = graph.getBoundingClientRect();
  const pad = 5;
  const stride = (width - 2 * pad) / Math.max(evaluations.length - 1, SHORTEST_AXIS);
  const x = (ply) => pad + ply * stride;
  const leads = evaluations.filter(Boolean).map((e) => Math.abs(Math.log(e)));
  const reach = 1.15 * Math.max(Math.log(SMALLEST_RANGE_OF_E), ...leads);
  const share = (e) => Math.max(-1, Math.min(Math.log(e ?? Infinity) / reach, 1));
  const y = (e) => height / 2 + (height / 2 - pad) * share(e);
  const points = evaluations.map((e, ply) => [x(ply), y(e)]);
  const chancePoint = ([ply, chance]) => [x(ply), pad + (height - 2 * pad) * (1 - chance)];
  const area = [[x(0), y(1)], ...points, [x(evaluations.length - 1), y(1)]].join(" ");
  const lead = (colour, top) => [
    svg("clipPath", { id: `lead-${colour}` }, svg("rect", { y: top, width, height: height / 2 })),
    svg("polygon", { class: `lead ${colour}`, points: area, "clip-path": `url(#lead-${colour})` }),
  ];
  const target = (e, ply) =>
    svg(
      "rect",
      { class: "ply", x: x(ply - 0.5), width: stride, height, onclick: () => goTo(ply) },
      svg("title", {}, `${t("afterMove", ply)} E = ${decimal(e)}`),
    );
  graph.replaceChildren(
    svg("text", { x: 8, y: 14 }, t("ahead", t("black"))),
    svg("text", { x: 8, y: height - 6 }, t("ahead", t("white"))),
    rule(0, y(1), width, y(1)),
    ...lead("black", 0),
    ...lead("white", height / 2),
    svg("polyline", { class: "curve", points: points.join(" ") }),
    svg("polyline", { class: "chance", points: chances.map(chancePoint).join(" ") }),
    svg(
      "g",
      { class: "now" },
      svg("line", { x1: x(cursor), x2: x(cursor), y2: height }),
      points[cursor] && svg("circle", { cx: x(cursor), cy: points[cursor][1], r: 2.5 }),
    ),
    ...evaluations.map(target),
  );
}

/** Every move's weight, best first. The cutoff is a height; the threshold is a number of bars. */
export function drawWeights(weights, count, { cutoff, threshold }) {
  const chart = byId("weights");
  const { width, height } = chart.getBoundingClientRect();
  const stride = width / Math.max(weights.length, 1.6 * (threshold ?? 0), SHORTEST_AXIS);
  const y = (weight) => (height - 1) * (1 - weight);
  const bar = (weight, rank) =>
    svg("rect", {
      class: rank < count ? "bar kept" : "bar",
      x: rank * stride,
      y: y(weight),
      width: stride > 2.5 ? stride - 1 : stride,
      height: height - y(weight),
    });
  const cutoffLabel = { x: width, y: y(cutoff) + (cutoff > 0.6 ? 12 : -4), "text-anchor": "end" };
  chart.replaceChildren(
    ...weights.map(bar),
    rule(0, y(cutoff), width, y(cutoff)),
    svg("text", cutoffLabel, t("cutoffAt", cutoff)),
  );
  if (threshold == null) return;
  const x = threshold * stride;
  chart.append(
    rule(x, 0, x, height),
    svg("text", { x: x + 4, y: 10 }, t("thresholdAt", threshold)),
  );
}
