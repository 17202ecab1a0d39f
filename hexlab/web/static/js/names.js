// Who plays, who made a move, and whose names a saved line gets.

import { t } from "./language.js";
import { COLOURS, shown, state } from "./state.js";
import { startedAs } from "./tree.js";

export const makerOf = ({ by, colour }) => by.name || t(by.recorded ? colour : "human");

export const settingsOf = (seat) =>
  Object.entries(seat?.settings ?? {})
    .map(([name, value]) => `${name}=${value}`)
    .join(" ");

/** A record's players keep their places until somebody else moves. */
export function nameOf(colour) {
  if (state.seats[colour]) return state.seats[colour].player;
  const isAsRecorded = shown().steps.every(({ by }, ply) => ply > state.cursor || by.recorded);
  const recorded = state.game.header[startedAs(colour, shown(), state.cursor + 1)];
  return (isAsRecorded && recorded) || t("human");
}

/** For each player, by the colour that it started with: all who made its moves. */
export function makersOf(line) {
  const names = (colour) => {
    const isOwn = (step, ply) => ply > 0 && startedAs(step.colour, line, ply) === colour;
    const makers = new Set(line.steps.filter(isOwn).map(makerOf));
    return [...makers].join(" / ") || nameOf(colour);
  };
  return Object.fromEntries(COLOURS.map((colour) => [colour, names(colour)]));
}

/** The record's header for its own line; for another, what was typed for the same makers. */
export function headerOf(line) {
  const { record, header, saved } = state.game;
  if (line.tip === record) return header;
  return JSON.stringify(saved?.makers) === JSON.stringify(makersOf(line)) ? saved.header : null;
}
