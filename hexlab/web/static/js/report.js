// A player's account of one move, and a game's result, in words.

import { t, term, whole } from "./language.js";
import { moveName } from "./notation.js";

export const percent = (chance) => `${Math.round(100 * chance)}%`;

/** The mover's chance to win, if the player told one. */
export function chance({ value, proved }) {
  if (value == null) return "";
  return proved ? t(value ? "provedWin" : "provedLoss") : percent(value);
}

export const mistake = ({ better, before, after, proved }) =>
  proved
    ? t("provedMistake", moveName(better))
    : t("mistake", moveName(better), percent(before), percent(after));

/** Such as "UCT · 41 candidates · 10,000 playouts · 12 ms". */
export function describe({ phase, count, depth, playouts, seconds, ...opinion }) {
  const time =
    seconds < 1 ? `${Math.round(seconds * 1000) || "<1"}\u00a0ms` : `${seconds?.toFixed(1)}\u00a0s`;
  const parts = [
    phase && term("phases", phase),
    count && t("candidateCount", count),
    depth && t("depth", depth),
    playouts && t("playouts", whole(playouts)),
    seconds != null && time,
    chance(opinion),
  ];
  return parts.filter(Boolean).join(" · ");
}

export function result({ winner, reason }) {
  const wins = t("wins", t(winner));
  return reason === "connected" ? wins : t("because", wins, term("reasons", reason));
}
