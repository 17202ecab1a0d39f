// The analysis panel.

import { decimal, drawGraph, drawWeights } from "./charts.js";
import { byId, dot, html, option, whenChanged } from "./dom.js";
import { advising, analysing, askAdvice, decision, insight, rule } from "./position_analysis.js";
import { t, whole } from "./language.js";
import { goBy } from "./play.js";
import { describe } from "./report.js";
import { changed, live, moveName, nameOf, position, setView, state } from "./state.js";

const MOST_VISITED_SHOWN = 3;

const radios = document.querySelectorAll("#analysis [type=radio]");

// Drawing it again under the pointer would swallow a click.
const renderGraph = whenChanged(drawGraph);

function renderValues({ r_black, r_white, evaluation }) {
  byId("r-black").textContent = decimal(r_black);
  byId("r-white").textContent = decimal(r_white);
  byId("e").textContent = decimal(evaluation);
}

function renderCandidates(analysis) {
  const { player, threshold } = rule();
  const count = Object.keys(analysis.candidates).length;
  drawWeights(analysis.weights, count, rule());
  byId("count").classList.toggle("idle", count === 0);
  const against = count < threshold ? "belowThreshold" : "reachesThreshold";
  byId("count").textContent = t(
    threshold == null ? "noThreshold" : against,
    count,
    player,
    threshold,
  );
}

function decisionLines(report) {
  const mover = position().to_move;
  const move = report.resigned ? t("resign") : moveName(report.move);
  const told = t(insight.advice ? "wouldPlay" : "played", report.player ?? nameOf(mover), move);
  const mostVisited = Object.entries(report.visits ?? {})
    .sort(([, one], [, another]) => another - one)
    .slice(0, MOST_VISITED_SHOWN)
    .map(([cell, visits]) => `${moveName(cell)} ${whole(visits)}`)
    .join(" · ");
  const noVisits = state.view.marks === "visits" && t("noVisits");
  return [
    html("p", {}, dot(mover), html("b", {}, told)),
    html("p", {}, describe(report)),
    html("p", { class: "note" }, mostVisited ? t("mostVisited", mostVisited) : noVisits),
  ];
}

function renderDecision() {
  const over = Boolean(position().winner);
  const invitation = html("p", { class: "note" }, !over && t("noSearch"));
  byId("decision").replaceChildren(...(decision() ? decisionLines(decision()) : [invitation]));
  const previous = !state.game.reports[state.cursor] && state.game.reports[state.cursor - 1];
  byId("why").hidden = !previous;
  if (previous) byId("why").textContent = t("why", moveName(previous.move));
  byId("ask").disabled = over;
  byId("ask").classList.toggle("waiting", advising());
}

export function renderAnalysis() {
  const on = state.view.analysis;
  byId("analyse").checked = on;
  byId("analysis-body").hidden = !on;
  byId("analysis-wait").textContent = live.compiling ? t("compiling") : "";
  byId("analysis-wait").classList.toggle("waiting", live.compiling || analysing());
  if (!on) return;
  for (const radio of radios) radio.checked = state.view[radio.name] === radio.value;
  byId("analysis-body").classList.toggle("stale", !insight.fresh);
  renderGraph(insight.evaluations, state.cursor, byId("graph").clientWidth);
  renderDecision();
  if (!insight.analysis) return;
  renderValues(insight.analysis);
  renderCandidates(insight.analysis);
}

export function wireAnalysis() {
  const adviser = byId("adviser");
  adviser.append(...live.catalogue.players.map(({ name }) => option(name)));
  adviser.value = live.catalogue.adviser;
  byId("analyse").onchange = (event) => setView({ analysis: event.target.checked });
  for (const radio of radios) radio.onchange = () => setView({ [radio.name]: radio.value });
  byId("ask").onclick = () => askAdvice(adviser.value);
  byId("why").onclick = () => goBy(-1);
  addEventListener("resize", changed);
}
