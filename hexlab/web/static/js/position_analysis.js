// What the server says of the position and the game shown, fetched while the analysis is on.

import { Latest } from "./api.js";
import { chosenAnswer } from "./answers.js";
import { fetchWith } from "./fetching.js";
import { analysedPly, changed, page, placeAt, request, shown, state } from "./state.js";
import { other } from "./tree.js";

const requests = { analysis: new Latest(), evaluations: new Latest(), exact: new Latest() };
const reviewing = new Latest();

const SOLVER_SECONDS = { atFirst: 10, more: 60 };

/**
 * `analysis` stays until the next one arrives; `fresh` tells whether it fits the board.
 * The solver has had `spent` of its `allowed` seconds for this position.
 */
export const known = { analysis: null, fresh: false, evaluations: [], exact: null };
export const solver = { spent: 0, allowed: 0 };
let analysedLine = null;
let evaluatedPlaces = [];

export const analysing = () => requests.analysis.waiting || requests.exact.waiting;
export const isReviewing = () => reviewing.waiting;
export const isReviewCompiling = () => reviewing.isCompiling;
export const reviewOf = (ply) => state.reviews[placeAt(ply)];

function seatRule(seat) {
  const entry = page.catalogue.players.find(({ name }) => name === seat?.player);
  return entry?.rule && { ...entry.rule, ...seat.settings, player: seat.player };
}

/** Whose cutoff and threshold apply: the searcher's, the mover's, the opponent's, the paper's. */
export function rule() {
  const mover = page.positions[analysedPly()].to_move;
  const ruleOf = (colour) => seatRule(state.seats[colour]) ?? state.game.rules[colour];
  const paper = { player: page.catalogue.adviser, settings: {} };
  const answer = chosenAnswer();
  const searchers = answer?.recorded ? state.game.rules[mover] : answer?.rule;
  return searchers ?? ruleOf(mover) ?? ruleOf(other(mover)) ?? seatRule(paper);
}

const placesOfLine = () => shown().path.map((_, ply) => placeAt(ply));

function forgetOtherPositions(line) {
  if (JSON.stringify(line) !== analysedLine) {
    analysedLine = JSON.stringify(line);
    for (const name of ["analysis", "exact"]) requests[name].cancel();
    Object.assign(known, { exact: null, fresh: false });
    Object.assign(solver, { spent: 0, allowed: SOLVER_SECONDS.atFirst });
  }
  const places = placesOfLine();
  const shared = evaluatedPlaces.filter((place, ply) => place === places[ply]);
  if (shared.length === evaluatedPlaces.length) return;
  requests.evaluations.cancel();
  [evaluatedPlaces, known.evaluations] = [shared, known.evaluations.slice(0, shared.length)];
}

/** The server's solver keeps its table, so each request continues where the last one stopped. */
function askSolver(line) {
  if (known.exact?.winner || solver.spent >= solver.allowed) return;
  fetchWith(requests.exact, "exact", line, (exact) => {
    known.exact = exact;
    solver.spent += exact.seconds;
    requests.exact.cancel();
  });
}

export function solveOn() {
  solver.allowed = solver.spent + SOLVER_SECONDS.more;
  changed();
}

export function refreshAnalysis() {
  const line = request(shown(), analysedPly());
  forgetOtherPositions(line);
  if (!state.view.analysis) {
    for (const each of Object.values(requests)) each.cancel();
    return;
  }
  const keep = (analysis) => Object.assign(known, { analysis, fresh: analysis !== null });
  fetchWith(requests.analysis, "analysis", { line, cutoff: rule().cutoff }, keep, () => keep(null));
  const places = placesOfLine();
  fetchWith(requests.evaluations, "evaluations", request(shown()), ({ evaluations }) => {
    [evaluatedPlaces, known.evaluations] = [places, evaluations];
  });
  if (state.view.exact !== "none") askSolver(line);
}

export function reviewLine() {
  const places = placesOfLine();
  const opening_moves = shown().steps.filter(({ by }) => by.opening).length;
  reviewing.cancel();
  fetchWith(reviewing, "review", { line: request(shown()), opening_moves }, ({ moves }) => {
    const judged = moves.map((move) => [places[move.number], move]);
    state.reviews = { ...state.reviews, ...Object.fromEntries(judged) };
  });
  changed();
}
