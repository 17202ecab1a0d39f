// Moves as people read and type them: e5, or E,7 as in a championship, where row 1 is the bottom.

import { cellName } from "./geometry.js";
import { t } from "./language.js";
import { SWAP, state } from "./state.js";

const TYPED = /^(?:[rb]\()?([a-z]),?(\d{1,3})\)?;?$/;
const CELL = /^[a-z]\d+$/;

/** From a row's number in hexlab to the one that is shown, and back. */
export const rowNumber = (row) => (state.game.championship ? state.game.size + 1 - row : row);

export const columnName = (letter) => (state.game.championship ? letter.toUpperCase() : letter);

export function moveName(move) {
  if (move === SWAP) return t("swap");
  if (!state.game.championship || !CELL.test(move)) return move;
  return `${columnName(move[0])},${rowNumber(Number(move.slice(1)))}`;
}

/** Null for text that is not one move. */
export function typedMove(typed) {
  // NFKC: a Chinese input method types full-width letters, digits and commas.
  const text = typed.normalize("NFKC").replace(/\s/g, "").toLowerCase();
  if (["swap", SWAP, t("swap")].includes(text)) return SWAP;
  const [, letter, number] = text.match(TYPED) ?? [];
  if (!letter) return null;
  // Read as e7, the E,7 of a championship would be another cell.
  if (text.includes(",") && !state.game.championship) throw new Error(t("needsChampionship"));
  const [column, row] = [letter.charCodeAt(0) - 97, rowNumber(Number(number)) - 1];
  const { size } = state.game;
  if (column >= size || row < 0 || row >= size) throw new Error(t("offBoard", typed.trim(), size));
  return cellName(column, row);
}
