// Who plays, who made a move, and whose names a saved line gets.

import { t } from "./language.js";
import { COLOURS, shown, state } from "./state.js";
import { lineTo, startedAs } from "./tree.js";

export const makerOf = ({ by, colour }) =>
  by.name || t(by.opening ? "opening" : by.recorded ? colour : "human");

/** As on the command line. A part with settings, such as `reply`, gives one word for each. */
const asWords = ([name, value]) =>
  value instanceof Object
    ? Object.entries(value).map(([key, each]) => `${name}.${key}=${each}`)
    : [`${name}=${value}`];

export const settingsOf = (seat) =>
  Object.entries(seat?.settings ?? {})
    .flatMap(asWords)
    .join(" ");

/** A record's players keep their places, unless the line leaves their game. */
export function nameOf(colour) {
  if (state.seats[colour]) return state.seats[colour].player;
  const isAsRecorded = shown().steps.every(({ by }, ply) => ply > state.cursor || by.recorded);
  const recorded = state.game.header[startedAs(colour, shown(), state.cursor + 1)];
  return ((isAsRecorded || ownsHeader(shown())) && recorded) || t("human");
}

/** For each player, by the colour that it started with: all who made its moves. */
export function makersOf(line) {
  const names = (colour) => {
    const isOwn = (step, ply) =>
      ply > 0 && !step.by.opening && startedAs(step.colour, line, ply) === colour;
    const makers = new Set(line.steps.filter(isOwn).map(makerOf));
    return [...makers].join(" / ") || nameOf(colour);
  };
  return Object.fromEntries(COLOURS.map((colour) => [colour, names(colour)]));
}

/** Whether a line is the game itself, and not someone's idea of how it could have gone. */
export function ownsHeader(line) {
  const { game } = state;
  if (game.record === null || game.championship) return true;
  return line.path.includes(lineTo(game, game.record).path.at(-1));
}

/**
 * The game's header, or null if it has none yet. A line that leaves an opened record has the names
 * of those who made its moves, or else what was typed when such a line was saved.
 */
export function headerOf(line) {
  const { header, saved } = state.game;
  const hasHeader = Object.keys(header).length > 0;
  if (hasHeader && ownsHeader(line)) return header;
  const makers = makersOf(line);
  if (JSON.stringify(saved?.makers) === JSON.stringify(makers)) return saved.header;
  return hasHeader ? { ...header, ...makers } : null;
}
