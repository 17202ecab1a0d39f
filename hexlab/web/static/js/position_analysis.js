// What the server says of the position and the game shown, fetched while the analysis is on.

import { Latest } from "./api.js";
import { chosenAnswer } from "./answers.js";
import { t } from "./language.js";
import { showMessage } from "./message.js";
import { analysedPly, changed, live, placeAt, request, shown, state } from "./state.js";
import { other } from "./tree.js";

const requests = { analysis: new Latest(), evaluations: new Latest(), exact: new Latest() };
const reviewing = new Latest();

/** `analysis` stays until the next one arrives; `fresh` tells whether it fits the board. */
export const known = { analysis: null, fresh: false, evaluations: [], exact: null };
let analysedLine = null;

export const analysing = () => requests.analysis.waiting || requests.exact.waiting;
export const isReviewing = () => reviewing.waiting;
export const reviewOf = (ply) => state.reviews[placeAt(ply)];

function seatRule(seat) {
  const entry = live.catalogue.players.find(({ name }) => name === seat?.player);
  return entry?.rule && { ...entry.rule, ...seat.settings, player: seat.player };
}

/** Whose cutoff and threshold apply: the searcher's, the mover's, the opponent's, the paper's. */
export function rule() {
  const mover = live.positions[analysedPly()].to_move;
  const ruleOf = (colour) => seatRule(state.seats[colour]) ?? state.game.rules[colour];
  const paper = { player: live.catalogue.adviser, settings: {} };
  const answer = chosenAnswer();
  const searchers = answer?.recorded ? state.game.rules[mover] : answer?.rule;
  return searchers ?? ruleOf(mover) ?? ruleOf(other(mover)) ?? seatRule(paper);
}

/** Ask the server, and draw again when it has answered. */
export function fetchWith(latest, route, body, keep) {
  const settle = (handle) => (outcome) => {
    handle(outcome);
    changed();
  };
  const fail = (error) => showMessage(t("analysisFailed", error.message));
  latest.ask(route, body, settle(keep), settle(fail));
}

export function refreshAnalysis() {
  const line = request(shown(), analysedPly());
  if (JSON.stringify(line) !== analysedLine) {
    analysedLine = JSON.stringify(line);
    for (const name of ["analysis", "exact"]) requests[name].cancel();
    Object.assign(known, { exact: null, fresh: false });
  }
  if (!state.view.analysis) {
    for (const each of Object.values(requests)) each.cancel();
    return;
  }
  const fetchInto = (name, body, keep) =>
    fetchWith(requests[name], name, body, (answer) => Object.assign(known, keep(answer)));
  fetchInto("analysis", { line, cutoff: rule().cutoff }, (analysis) => ({ analysis, fresh: true }));
  fetchInto("evaluations", request(shown()), (answer) => answer);
  if (state.view.exact !== "none") fetchInto("exact", line, (exact) => ({ exact }));
}

export function reviewLine() {
  const places = shown().path.map((_, ply) => placeAt(ply));
  reviewing.cancel();
  fetchWith(reviewing, "review", request(shown()), ({ moves }) => {
    const judged = moves.map((move) => [places[move.number], move]);
    state.reviews = { ...state.reviews, ...Object.fromEntries(judged) };
  });
  changed();
}
