// What the server says of the position shown, fetched while the analysis is on.

import { Latest } from "./api.js";
import { t } from "./language.js";
import { showMessage } from "./message.js";
import { changed, line, live, other, position, state } from "./state.js";

const requests = { analysis: new Latest(), evaluations: new Latest(), advice: new Latest() };

/** `analysis` stays until the next one arrives; `fresh` tells whether it fits the board. */
export const insight = { analysis: null, fresh: false, evaluations: [], advice: null };
let shownLine = null;

export const analysing = () => requests.analysis.waiting;
export const advising = () => requests.advice.waiting;

/** What a player told of its search from this position: when asked, or else in the game. */
export const decision = () => insight.advice ?? state.game.reports[state.cursor] ?? null;

function seatRule(seat) {
  const entry = live.catalogue.players.find(({ name }) => name === seat?.player);
  return entry?.rule && { ...entry.rule, ...seat.settings, player: seat.player };
}

/** Whose cutoff and threshold apply: the mover's, else the opponent's, else the paper's. */
export function rule() {
  const mover = position().to_move;
  const ruleOf = (colour) => seatRule(state.seats[colour]) ?? state.game.rules[colour];
  const paper = { player: live.catalogue.adviser, settings: {} };
  return decision()?.rule ?? ruleOf(mover) ?? ruleOf(other(mover)) ?? seatRule(paper);
}

function fetchInto(name, route, body, keep) {
  const settle = (handle) => (outcome) => {
    handle(outcome);
    changed();
  };
  const fail = (error) => showMessage(t("analysisFailed", error.message));
  requests[name].ask(route, body, settle(keep), settle(fail));
}

export function refreshInsight() {
  const shown = line(state.game, state.cursor);
  if (JSON.stringify(shown) !== shownLine) {
    shownLine = JSON.stringify(shown);
    requests.advice.cancel();
    Object.assign(insight, { advice: null, fresh: false });
  }
  if (!state.view.analysis) {
    for (const request of Object.values(requests)) request.cancel();
    return;
  }
  fetchInto("analysis", "analysis", { line: shown, cutoff: rule().cutoff }, (analysis) =>
    Object.assign(insight, { analysis, fresh: true }),
  );
  fetchInto("evaluations", "evaluations", line(state.game), ({ evaluations }) =>
    Object.assign(insight, { evaluations }),
  );
}

/** Let a player search the position shown, with its seat's settings if it has a seat. */
export function askAdvice(player) {
  const mover = position().to_move;
  const seats = [state.seats[mover], state.seats[other(mover)], { player, settings: {} }];
  const seat = seats.find((candidate) => candidate?.player === player);
  requests.advice.cancel();
  fetchInto("advice", "move", { line: line(state.game, state.cursor), seat }, (advice) =>
    Object.assign(insight, { advice }),
  );
  changed();
}
