// Undo, Redo and Delete, with what the page says about them.

import { t } from "./language.js";
import * as live from "./live.js";
import { showMessage } from "./message.js";
import { moveName } from "./notation.js";
import { state } from "./state.js";
import { branchOf } from "./tree.js";
import { action, apply } from "./turns.js";

const NOTICE = { calm: true, passing: true };

export const undo = action(async () => {
  const { moves } = live.liveLine(state);
  const takesBack = live.canUndo(state) && !state.deletions.length;
  // In a casual game, someone who watches the last move go needs no notice.
  const needsNotice = state.clock || state.game.championship || !live.isAtLive(state);
  await apply(live.undone);
  if (!takesBack || !needsNotice) return;
  const names = moves.slice(live.liveLine(state).moves.length).map(moveName);
  const sentences = [t("tookBack", names.join(" ")), state.clock && t("timeStaysUsed")];
  showMessage(sentences.filter(Boolean).join(" "), NOTICE);
});

export const redo = action(() => apply(live.redone));

export const bringBack = action((index) => apply((each) => live.withDeletedBack(each, index)));

export const deleteMove = action(async () => {
  if (!live.canDelete(state)) return;
  const [{ game }, index] = [state, live.cursorNode(state)];
  const { move } = game.nodes[index];
  const count = branchOf(game, index).filter((each) => game.nodes[each].move).length;
  await apply(live.deleted);
  const text = move ? t("deletedMoves", moveName(move), count - 1) : t("deletedResult");
  showMessage(text, { ...NOTICE, action: { label: t("undoDeletion"), run: () => undo() } });
});
