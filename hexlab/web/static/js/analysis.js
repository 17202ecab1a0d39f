// The analysis panel.

import { isAdviserCompiling, renderAnswers, wireAnswers } from "./answers.js";
import { decimal, drawGraph, drawWeights } from "./charts.js";
import { byId, whenChanged } from "./dom.js";
import { t } from "./language.js";
import { moveName } from "./notation.js";
import { explain, goTo } from "./play.js";
import {
  analysing,
  isReviewCompiling,
  isReviewing,
  known,
  reviewLine,
  reviewOf,
  rule,
  solveOn,
  solver,
} from "./position_analysis.js";
import { analysedPly, changed, page, setView, shown, state } from "./state.js";

const radios = document.querySelectorAll("#analysis [type=radio]");

// Drawing it again under the pointer would swallow a click.
const renderGraph = whenChanged((evaluations, ply) => drawGraph(evaluations, blacksChances(), ply));

/** [ply, chance] for the moves that were reviewed. */
const blacksChances = () =>
  shown().steps.flatMap(({ colour }, ply) => {
    const after = reviewOf(ply)?.after;
    return after === undefined ? [] : [[ply, colour === "black" ? after : 1 - after]];
  });

function renderValues(analysis) {
  const names = { "r-black": "r_black", "r-white": "r_white", e: "evaluation" };
  for (const [id, name] of Object.entries(names)) {
    byId(id).textContent = analysis ? decimal(analysis[name]) : "–";
  }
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

function proofText({ winner, move, must_play }) {
  if (winner) return t("proved", t(winner), move && moveName(move));
  const cells = must_play ? t("mustPlayCount", must_play.length) : t("noThreat");
  return t(hasRunOut() ? "timeRanOut" : "solving", Math.ceil(solver.spent), cells);
}

const hasRunOut = () => known.exact && !known.exact.winner && solver.spent >= solver.allowed;

function renderButtons() {
  const { move } = shown().steps[state.cursor];
  byId("why").disabled = !move;
  byId("why").textContent = page.explaining || !move ? t("nextMove") : t("why", moveName(move));
  byId("review").classList.toggle("waiting", isReviewing());
}

const isCompiling = () => page.compiling || isReviewCompiling() || isAdviserCompiling();

function waitingText() {
  if (isCompiling()) return t("compiling");
  return state.view.analysis && page.explaining ? t("beforeMove", state.cursor) : "";
}

export function renderAnalysis() {
  const on = state.view.analysis;
  byId("analyse").checked = on;
  byId("analysis-body").hidden = !on;
  document.body.classList.toggle("analysing", on);
  byId("analysis-wait").textContent = waitingText();
  byId("analysis-wait").classList.toggle("waiting", isCompiling() || analysing());
  if (!on) return;
  for (const radio of radios) radio.checked = state.view[radio.name] === radio.value;
  byId("analysis-body").classList.toggle("stale", !known.fresh);
  const width = byId("graph").clientWidth;
  renderGraph(known.evaluations, analysedPly(), width, state.reviews, state.game.championship);
  byId("chance-key").hidden = !blacksChances().length;
  byId("chance-key").textContent = t("zerosChance", t("black"));
  byId("proof").hidden = state.view.exact === "none";
  byId("proof").textContent = known.exact ? proofText(known.exact) : t("proving");
  byId("solve-on").hidden = byId("proof").hidden || !hasRunOut();
  renderAnswers();
  renderButtons();
  renderValues(known.analysis);
  if (known.analysis) return renderCandidates(known.analysis);
  for (const id of ["weights", "count"]) byId(id).replaceChildren();
}

export function wireAnalysis() {
  wireAnswers();
  byId("analyse").onchange = (event) => setView({ analysis: event.target.checked });
  for (const radio of radios) radio.onchange = () => setView({ [radio.name]: radio.value });
  byId("why").onclick = () => (page.explaining ? goTo : explain)(state.cursor);
  byId("solve-on").onclick = solveOn;
  byId("review").onclick = reviewLine;
  addEventListener("resize", changed);
}
