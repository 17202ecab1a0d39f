// Going from one game to another. The earlier one stays under Games.

import { t } from "./language.js";
import { hasStoppedClocks, lookAtLive, mover } from "./live.js";
import { showMessage } from "./message.js";
import { noticeStoppedClocks } from "./play.js";
import { FRESH, state } from "./state.js";
import { asKept, store } from "./storage.js";
import { emptyGame, gameOf } from "./tree.js";
import { action, apply, enqueue } from "./turns.js";

async function replaceGame(next, { mayDiscard = false } = {}) {
  if (state.game?.edited && !store() && !mayDiscard) {
    const discard = action(() => replaceGame(next, { mayDiscard: true }));
    return showMessage(t("notKept"), { action: { label: t("discard"), run: () => discard() } });
  }
  const earlier = { ...asKept(), place: state.place };
  const { id, tips } = next.game;
  await apply((each) =>
    lookAtLive({ ...each, ...FRESH, place: { key: id }, live: tips[0], ...next }),
  );
  if (!earlier.game?.edited || mayDiscard) return noticeStoppedClocks();
  const sentences = [t("gameKept"), hasStoppedClocks(state) && t("clocksStand")];
  showMessage(sentences.filter(Boolean).join(" "), {
    action: { label: t("goBack"), run: () => reopen(earlier) },
    calm: true,
  });
}

/** Only a new game takes its view from the one before, since that is switched on first. */
export const newGame = action((size, swap, seats, clock = null) => {
  const game = { ...emptyGame(size, swap), championship: state.game?.championship };
  return replaceGame({ game, seats, clock });
});

export const openGame = action((opened) => replaceGame({ game: gameOf(opened) }));

/** Its clocks stand still, and a program does not move until it is asked. */
export const reopen = action(
  ({ game, live = game.tips[0], seats, clock, place, reviews, asked }) => {
    const id = crypto.randomUUID(); // another tab may still have its players
    const renamed = (byPlace = {}) =>
      Object.fromEntries(
        Object.entries(byPlace).map(([key, each]) => [key.replace(game.id, id), each]),
      );
    return replaceGame({
      game: { ...game, id },
      live,
      seats,
      place,
      clock: clock && { ...clock, side: null, stopped: true },
      paused: Boolean(seats[mover({ game, live })]),
      reviews: renamed(reviews),
      asked: renamed(asked),
    });
  },
);

/** Leaving a page ends its search, which looks like a fault. So such a pause ends with the page. */
export const resume = (stored) =>
  apply((each) => ({ ...each, ...stored, paused: stored.paused === true })).then(() =>
    enqueue(() => {}),
  );
