// What a saved file holds of the game, given the line that the person chose as its main line.

import { t } from "./language.js";
import { ownsHeader } from "./names.js";
import { result } from "./report.js";
import { request, shown, state } from "./state.js";
import { commented, leavesOf, lineTo } from "./tree.js";

export const HEADER = ["black", "white", "date", "place", "event"];

/** SGF can end a variation in these ways. Any other result fits only into the header. */
const ENDINGS_OF_VARIATIONS = ["connected", "resign", "forfeit", "illegal", "crash"];

/** The lines that can be the main line, by name. The live game comes first, and no line twice. */
export function mainLines() {
  const { game, live } = state;
  const tips = Object.entries({ live, shown: shown().tip, record: game.record });
  const isNew = ([, tip], place) => tips.findIndex((each) => each[1] === tip) === place;
  const distinct = tips.filter((each, place) => each[1] !== null && isNew(each, place));
  return Object.fromEntries(distinct.map(([name, tip]) => [name, lineTo(game, tip)]));
}

/** The fields of an opened record's header that the header of another main line replaces. */
function replacedFields(main, header) {
  if (ownsHeader(main)) return [];
  const own = state.game.header;
  const isReplaced = (name) => own[name] && own[name] !== header[name];
  const players = t("versus", own.black || "?", own.white || "?");
  const others = ["date", "place", "event"].filter(isReplaced).map((name) => own[name]);
  return isReplaced("black") || isReplaced("white") ? [players, ...others] : others;
}

function savedLine(line) {
  const byPly = (name) =>
    Object.fromEntries(line.steps.flatMap((step, ply) => (step[name] ? [[ply, step[name]]] : [])));
  return {
    line: request(line),
    winner: line.ending?.winner ?? null,
    reason: line.ending?.reason ?? null,
    swap_sides: line.swap_sides,
    comments: byPly("comment"),
    extras: byPly("extras"),
  };
}

function withFactAsComment(game, { line, text }) {
  const index = line.path.at(-1);
  return commented(game, index, [game.nodes[index].comment, text].filter(Boolean).join("\n"));
}

/**
 * Returns the `body` of the request that writes the file, and a `warning` or null.
 *
 * A file has one header and one result. The warning names the header fields and results that have
 * no place there. SGF keeps them as comments.
 */
export function savedGame(main, { header, winner, format }) {
  const { game } = state;
  const others = leavesOf(game)
    .filter((tip) => tip !== main.tip)
    .map((tip) => lineTo(game, tip));
  const fits = ({ ending }) =>
    !ending || (format === "sgf" && ENDINGS_OF_VARIATIONS.includes(ending.reason));
  const unfitting = others.filter((line) => !fits(line));
  const facts = unfitting.map((line) => ({ line, text: result(line.ending) }));
  const fields = replacedFields(main, header);
  if (fields.length) facts.unshift({ line: lineTo(game, game.record), text: fields.join(", ") });

  const written = format === "sgf" ? facts.reduce(withFactAsComment, game) : game;
  // Without its result, a line may be only the start of another line.
  const lines = [main, ...others.filter(fits)];
  for (const { path } of unfitting.toSorted((one, next) => next.path.length - one.path.length)) {
    const tip = path.at(-1);
    if (!lines.some((line) => line.path.includes(tip))) lines.push(lineTo(game, tip));
  }
  const [first, ...variations] = lines.map(({ tip }) => savedLine(lineTo(written, tip)));
  const body = {
    ...header,
    ...first,
    ...(winner !== first.winner && { winner, reason: null }),
    format,
    as_recorded: main.tip === game.record,
    simplified: game.simplified ?? [],
    variations,
  };
  const named = facts.map(({ line, text }) => t("afterMoveWas", line.moves.length, text));
  const warning = t(format === "sgf" ? "keptAsComments" : "notInTheFile", named);
  return { body, warning: facts.length ? warning : null };
}
