// The page's pure modules, driven by a line of JSON for each action. See model.py.

import { createInterface } from "node:readline";

const folder = new URL("../../hexlab/web/static/js/", import.meta.url);
globalThis.sessionStorage = { getItem: () => "en" }; // the page reads its language from there
const modules = ["live.js", "tree.js", "clocks.js", "state.js", "names.js", "saved_game.js"];
const [live, tree, clocks, page, names, saving] = await Promise.all(
  modules.map((name) => import(new URL(name, folder))),
);

const SIZE = 4;
const started = (game, more) =>
  live.lookAtLive({
    ...{ game, live: game.tips[0], seats: { black: null, white: null }, clock: null },
    ...{ paused: false, stepping: false, newAnswer: null, takenBack: [], deletions: [], ...more },
  });
const click = (state, move) => live.played(live.playedFromHere(state), { move }, 0);

const ACTIONS = {
  new: (_, hasClock, championship, programs) =>
    started(
      { ...tree.emptyGame(SIZE, false), championship },
      {
        clock: hasClock ? clocks.newClock(300, 1) : null,
        seats: Object.fromEntries(programs.map((colour) => [colour, { player: "nth" }])),
      },
    ),
  open: (_, opened) => started(tree.gameOf(opened)),
  type: (state, move) => click(live.lookAtLive(state), move),
  click,
  answer: (state, move) => live.answered(state, { move }, 0),
  look: live.lookAt,
  variation: live.lookAtNode,
  from_here: live.playedFromHere,
  undo: live.undone,
  redo: live.redone,
  delete: live.deleted,
  restore: live.withDeletedBack,
  comment: (state, text) => ({
    ...state,
    game: tree.commented(state.game, tree.lineOf(state.game).path[state.cursor], text),
  }),
  pause: live.withPause,
  step: live.withStep,
  stop: (state, stopped) => ({ ...state, clock: clocks.changedClock(state.clock, { stopped }, 0) }),
  reload: (state) => JSON.parse(JSON.stringify(state)),
};

function seen(state) {
  const [{ game }, { move, isNew }] = [state, live.card(state)];
  const there = new Set(tree.branchOf(game));
  return {
    shown: tree.lineOf(game).path.with(-1, game.tips[0]),
    stones: tree.lineOf(game).moves.slice(0, state.cursor),
    live: live.liveLine(state).moves,
    clock: live.runningClock(state),
    thinking: live.isThinking(state),
    card: [move, isNew],
    championship: Boolean(game.championship),
    moves: game.nodes.map(({ move, comment }, index) => [
      move ?? null,
      comment ?? "",
      there.has(index),
    ]),
    deleted: tree.deletedNodes(game),
  };
}

/** What the dialog sends if nothing is typed into it. */
function saved(state, main) {
  Object.assign(page.state, state);
  const line = saving.mainLines()[main];
  const known = names.headerOf(line) ?? names.makersOf(line);
  const header = Object.fromEntries(saving.HEADER.map((name) => [name, known[name] ?? ""]));
  return saving.savedGame(line, { header, winner: line.ending?.winner ?? null, format: "sgf" });
}

let state = null;
for await (const line of createInterface({ input: process.stdin })) {
  const { actions, winner, main } = JSON.parse(line);
  if (main) {
    console.log(JSON.stringify(saved(state, main)));
    continue;
  }
  for (const [name, ...values] of actions) state = ACTIONS[name](state, ...values);
  state = { ...state, winner };
  console.log(JSON.stringify(seen(state)));
}
