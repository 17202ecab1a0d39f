// Undo, Redo and Delete. They change the game, while the arrows only look at it.

import { t } from "./language.js";
import { showMessage } from "./message.js";
import { moveName } from "./notation.js";
import { goesOnUnseen, humans, seatToMove, shown, state } from "./state.js";
import { branchOf, edited, lineOf, other, pruned, restored, through, withTip } from "./tree.js";
import { action, adopt } from "./turns.js";

/** The number of moves that Undo would leave, or null if there is nothing to take back. */
function plyAfterUndo() {
  const { moves, ending, tip } = shown();
  let ply = goesOnUnseen() ? moves.length : state.cursor;
  const { recorded, declared } = state.game.nodes[tip].by ?? {};
  const isByAPerson = ending && (declared || !(recorded || state.seats[other(ending.winner)]));
  if (ply === moves.length && isByAPerson) return ply;
  do ply -= 1;
  while (ply >= 0 && humans().length && seatToMove(ply));
  return ply >= 0 ? ply : null;
}

export const canUndo = () => state.deletions.length > 0 || plyAfterUndo() !== null;
export const canRedo = () => state.takenBack.length > 0;

/** At a championship, a typing error must leave no trace. What someone has worked on stays. */
function leavesNoTrace(index, length) {
  const branch = branchOf(state.game, index).map((each) => state.game.nodes[each]);
  const isPlain = ({ comment, by }) => !comment && !by?.recorded;
  return state.game.championship && branch.length === length && branch.every(isPlain);
}

/** Enough to bring back the line shown, and a node that is about to be deleted. */
const memoryOf = (deleted) => ({
  deleted,
  tip: shown().tip,
  record: state.game.record,
  cursor: goesOnUnseen() ? shown().moves.length : state.cursor,
});

function bringBack({ deleted, tip, record, cursor }, next) {
  const game = deleted === null ? state.game : restored(state.game, deleted);
  return adopt({
    game: { ...withTip(game, tip), record },
    cursor,
    paused: !humans().length,
    ...next,
  });
}

async function takeBack(ply) {
  const { path, tip, moves, ending } = shown();
  const [first, length] = [path[ply + 1] ?? tip, moves.length - ply + Number(Boolean(ending))];
  const deleted = leavesNoTrace(first, length) ? first : null;
  const takenBack = [...state.takenBack, memoryOf(deleted)];
  const shorter = deleted === null ? withTip(state.game, path[ply]) : pruned(state.game, first);
  const game = shorter.edited ? edited(shorter) : shorter;
  await adopt({ game, cursor: ply, takenBack, paused: !humans().length });
  const names = moves.slice(ply).map(moveName);
  if (state.clock) showMessage(t("tookBack", names.join(" ")), { calm: true, passing: true });
}

export const undo = action(() => {
  const { deletions } = state;
  if (deletions.length) return bringBack(deletions.at(-1), { deletions: deletions.slice(0, -1) });
  return plyAfterUndo() !== null && takeBack(plyAfterUndo());
});

export const redo = action(() => {
  const { takenBack } = state;
  return canRedo() && bringBack(takenBack.at(-1), { takenBack: takenBack.slice(0, -1) });
});

/** The move shown, with all that follows it. After the last move, a result goes first. */
export function doomedNode() {
  const { moves, ending, tip, path } = shown();
  if (ending && state.cursor === moves.length) return tip;
  return state.cursor > 0 ? path[state.cursor] : null;
}

export const deleteMove = action(async () => {
  const index = doomedNode();
  if (index === null) return;
  const { parent, move } = state.game.nodes[index];
  const deletions = [...state.deletions, { ...memoryOf(index), cursor: state.cursor }];
  const count = branchOf(state.game, index).filter((each) => state.game.nodes[each].move).length;
  const rest = pruned(state.game, index);
  const cursor = lineOf(rest).moves.length;
  // A program would otherwise answer at once, and then nothing could bring the move back.
  const paused = !humans().length || Boolean(seatToMove(cursor));
  const game = goesOnUnseen() ? rest : through(rest, parent);
  await adopt({ game, cursor, deletions, takenBack: [], paused });
  const text = move ? t("deletedMoves", moveName(move), count - 1) : t("deletedResult");
  showMessage(text, {
    action: { label: t("undoDeletion"), run: () => undo() },
    calm: true,
    passing: true,
  });
});
