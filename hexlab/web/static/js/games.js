// Going from one game to another. The earlier one stays under Games.

import { changeClock } from "./clocks.js";
import { t } from "./language.js";
import { showMessage } from "./message.js";
import { HUMANS, seatToMove, shown, state } from "./state.js";
import { store } from "./storage.js";
import { emptyGame, gameOf, lineOf } from "./tree.js";
import { action, adopt, enqueue, goOn } from "./turns.js";

async function replaceGame(next, { mayDiscard = false } = {}) {
  changeClock({});
  if (state.game?.edited && !store() && !mayDiscard) {
    const discard = action(() => replaceGame(next, { mayDiscard: true }));
    return showMessage(t("notKept"), { action: { label: t("discard"), run: () => discard() } });
  }
  const { game, seats, clock, place } = state;
  const championship = next.game.championship ?? game?.championship ?? false;
  await goOn({
    ...{ seats: HUMANS, paused: false, clock: null, newAnswer: null, reviews: {}, asked: {} },
    place: { key: next.game.id },
    cursor: lineOf(next.game).moves.length,
    ...next,
    game: { ...next.game, championship },
  });
  if (!game?.edited || mayDiscard) return;
  const back = { label: t("goBack"), run: () => reopen({ game, seats, clock, place }) };
  showMessage(t("gameKept"), { action: back, calm: true });
}

export const newGame = action((size, swap, seats, clock = null) =>
  replaceGame({ game: emptyGame(size, swap), seats, clock }),
);

export const openGame = action((opened) => replaceGame({ game: gameOf(opened) }));

/** Its clocks stand still, and a program does not move until it is asked. */
export const reopen = action(async ({ game, seats, clock, place }) => {
  const stopped = clock && { ...clock, side: null, stopped: true };
  const copy = { ...game, id: crypto.randomUUID() }; // another tab may still have its players
  await replaceGame({ game: copy, seats, clock: stopped, place, paused: true });
  if (state.game.id === copy.id) state.paused = Boolean(seatToMove(shown().moves.length));
});

export const resume = (stored) => adopt(stored).then(() => enqueue(() => {}));
