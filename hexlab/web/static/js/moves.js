// The list of moves with their variations, the last move's story, and the box to type a move in.

import { byId, dot, html, whenChanged } from "./dom.js";
import { t, term } from "./language.js";
import { makerOf, settingsOf } from "./names.js";
import { moveName } from "./notation.js";
import { enter } from "./opening.js";
import { explain, setComment, showVariation } from "./play.js";
import { reviewOf } from "./position_analysis.js";
import { describe, mistake, result } from "./report.js";
import { atEnd, outcome, shown, state } from "./state.js";
import { bringBack } from "./taking_back.js";
import { childrenOf, deletedNodes, pathTo } from "./tree.js";

const list = byId("moves");
const comment = byId("comment");

/** The nodes that could stand in the line in place of its node after `ply` moves. */
function alternatives(ply) {
  const { path, tip } = shown();
  return childrenOf(state.game, path[ply - 1] ?? null).filter(
    (each) => each !== (path[ply] ?? tip),
  );
}

function nameOf(index) {
  const { move, ending } = state.game.nodes[index];
  return move ? moveName(move) : ending ? result(ending) : t("otherStart");
}

/** Nothing is lost for good: a click brings a deleted move back, with all that followed it. */
function drawDeleted() {
  const button = (index) => {
    const number = pathTo(state.game.nodes, index).length - 1;
    return html(
      "button",
      { onclick: () => bringBack(index), "data-node": index },
      `${number}. ${nameOf(index)}`,
    );
  };
  const buttons = deletedNodes(state.game).map(button);
  byId("deleted").hidden = !buttons.length;
  byId("deleted-moves").replaceChildren(...buttons);
}

function variations(ply) {
  const button = (index) => {
    const attributes = { onclick: () => showVariation(index), title: t("showVariation") };
    return html(
      "button",
      { ...attributes, class: "variation", "data-node": index },
      `↳ ${nameOf(index)}`,
    );
  };
  return alternatives(ply).map(button);
}

function item(step, ply) {
  const { move, colour, report } = step;
  const review = reviewOf(ply);
  return html(
    "button",
    { class: "played", onclick: () => explain(ply), title: story(ply), tabindex: -1 },
    html("span", { class: "number" }, ply),
    dot(colour),
    html("span", { class: "move" }, moveName(move)),
    review?.is_mistake && html("b", { class: "mistake" }, review.proved ? "??" : "?"),
    Boolean(step.comment) && html("span", { class: "note" }, "✎"),
    report?.phase && html("span", { class: "note" }, term("shortPhases", report.phase)),
  );
}

const drawMoves = whenChanged(() => {
  const { steps } = shown();
  const row = (ply) => (variations(ply).length ? [html("li", {}, variations(ply))] : []);
  const moves = steps
    .slice(1)
    .map((step, at) => html("li", {}, item(step, at + 1), variations(at + 1)));
  list.replaceChildren(...moves, ...row(steps.length));
  byId("starts").replaceChildren(...variations(0));
  drawDeleted();
});

const markCursor = whenChanged((cursor) => {
  const buttons = list.querySelectorAll(".played");
  buttons.forEach((button, ply) => {
    button.classList.toggle("ahead", ply >= cursor);
    button.ariaCurrent = ply === cursor - 1 ? "step" : null;
  });
  // Not scrollIntoView, which in a narrow window would scroll the board away.
  const item = atEnd() ? list.lastChild : buttons[cursor - 1]?.parentElement;
  const { offsetTop: top = 0, offsetHeight: height = 0 } = item ?? {};
  list.scrollTop = Math.min(top, Math.max(list.scrollTop, top + height - list.clientHeight));
});

/** Who made a move, with which settings and search, and what a review says of it. */
function story(ply) {
  const step = shown().steps[ply];
  const who = [makerOf(step), settingsOf(step.by.seat)].filter(Boolean).join(" ");
  const parts = [t("madeMove", who, moveName(step.move)), step.report && describe(step.report)];
  return [...parts, reviewOf(ply)?.is_mistake && mistake(reviewOf(ply))].filter(Boolean).join("\n");
}

let commentedGame = null;

const fillComment = whenChanged((id, index) => {
  commentedGame = id;
  comment.value = state.game.nodes[index].comment ?? "";
  comment.oninput = () => setComment(id, index, comment.value);
});

export function renderMoves() {
  const { game, cursor, view } = state;
  const details = [cursor > 0 && story(cursor), outcome()?.detail];
  byId("detail").textContent = details.filter(Boolean).join("\n");
  const drawn = [game, game.championship, state.reviews];
  drawMoves(...drawn);
  markCursor(cursor, list.clientHeight, ...drawn);
  // A program's move must not take the box away from someone who is writing in it.
  const isWriting = document.activeElement === comment && commentedGame === game.id;
  if (!isWriting) fillComment(game.id, shown().path[cursor]);
}

/** To the next or the previous of the moves that were tried in place of the last one. */
export function switchVariation(direction) {
  const { path } = shown();
  const siblings = childrenOf(state.game, path[state.cursor - 1] ?? null);
  const next = siblings[siblings.indexOf(path[state.cursor]) + direction];
  if (next !== undefined) showVariation(next);
}

export function wireMoves() {
  comment.onblur = () => fillComment(state.game.id, shown().path[state.cursor]);
  byId("typed").onsubmit = (event) => {
    event.preventDefault();
    const text = byId("typed-move").value.trim();
    event.target.reset();
    if (text) enter(text);
  };
}
