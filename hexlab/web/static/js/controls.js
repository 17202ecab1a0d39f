// What surrounds the board: the players' plates, whose turn it is, and the buttons below.

import { byId, dot, html, whenChanged } from "./dom.js";
import { t } from "./language.js";
import { headerOf, makerOf, nameOf } from "./names.js";
import { moveName } from "./notation.js";
import * as play from "./play.js";
import { describe, result } from "./report.js";
import {
  COLOURS,
  SWAP,
  atEnd,
  frontPly,
  humanToMove,
  humans,
  live,
  outcome,
  playable,
  position,
  seatToMove,
  setView,
  shown,
  state,
} from "./state.js";
import { canRedo, canUndo, deleteMove, doomedNode, redo, undo } from "./taking_back.js";
import { running } from "./turns.js";

const thinking = () => running() && Boolean(seatToMove(frontPly()));

function status() {
  const mover = t(live.positions[frontPly()].to_move);
  if (outcome()) return result(outcome());
  if (frontPly() !== state.cursor) {
    return t("lookingAt", state.cursor, t(thinking() ? "thinking" : "toMove", mover));
  }
  if (thinking()) return live.compiling ? t("compiling") : t("thinking", mover);
  if (!atEnd()) return t("moveOf", state.cursor, shown().moves.length, mover);
  return t(seatToMove() ? "paused" : "toMove", mover);
}

const stepsSoFar = () => shown().steps.slice(1, state.cursor + 1);

/** Of that side's last move, if the player who has the side now made it. */
function latestReport(colour) {
  const step = stepsSoFar().findLast((each) => each.colour === colour);
  return step && makerOf(step) === nameOf(colour) ? step.report : null;
}

/** For the operator at a championship. Only an answer that is still to be called out is bold. */
function renderCall() {
  const { steps, tip, ending } = shown();
  const step = steps.findLast(({ by }) => by?.seat && !by.recorded);
  const isNew = tip === state.newAnswer;
  byId("call").hidden = !state.game.championship;
  byId("call-move").textContent = isNew && ending ? t("resign") : step ? moveName(step.move) : "–";
  byId("call").classList.toggle("answered", !isNew);
}

function plate(colour) {
  const draw = whenChanged((name, detail) =>
    byId(`plate-${colour}`).replaceChildren(
      dot(colour),
      html("b", {}, name),
      html("span", { class: "note" }, detail),
    ),
  );
  return () => {
    const report = latestReport(colour);
    draw(nameOf(colour), report ? describe(report) : t(`${colour}Goal`));
    byId(`plate-${colour}`).classList.toggle(
      "to-move",
      !outcome() && live.positions[frontPly()].to_move === colour,
    );
  };
}

const plates = COLOURS.map(plate);
const announce = whenChanged((text) => (byId("status").textContent = text));

function renderButtons() {
  const over = Boolean(outcome());
  for (const id of ["first", "back"]) byId(id).disabled = state.cursor === 0;
  for (const id of ["last", "forward"]) byId(id).disabled = atEnd();
  byId("undo").disabled = !canUndo();
  byId("redo").disabled = !canRedo();
  byId("delete").disabled = doomedNode() === null;
  byId("run").hidden = byId("step").hidden = humans().length === 2;
  byId("run").disabled = byId("step").disabled = !playable() || !seatToMove(frontPly());
  byId("run").textContent = t(running() ? "pause" : atEnd() ? "run" : "runFromHere");
  byId("run").classList.toggle("primary", !running());
  // It keeps its place, or Resign would slide under a double click.
  byId("swap").hidden = !state.game.swap || humans().length === 0;
  byId("swap").disabled = !(position().can_swap && humanToMove());
  byId("resign").hidden = humans().length === 0;
  byId("resign").disabled = over;
  byId("resign").textContent = t("resigns", t(play.whoResigns()));
  byId("numbers").checked = state.view.numbers;
  byId("championship").checked = Boolean(state.game.championship);
}

export function renderControls() {
  const [{ size, swap }, header] = [state.game, headerOf(shown()) ?? {}];
  const facts = [header.event, header.place, header.date, `${size}×${size}`, swap && t("swapRule")];
  byId("about").textContent = facts.filter(Boolean).join(" · ");
  announce(status());
  byId("status").classList.toggle("waiting", thinking());
  for (const renderPlate of plates) renderPlate();
  renderCall();
  renderButtons();
}

export function wireControls() {
  const clicks = {
    first: () => play.goTo(0),
    back: () => play.goBy(-1),
    forward: () => play.goBy(+1),
    last: () => play.goTo(Infinity),
    undo,
    redo,
    delete: deleteMove,
    run: play.toggleRunning,
    step: play.step,
    swap: () => play.playMove(SWAP),
    resign: play.resign,
  };
  for (const [id, click] of Object.entries(clicks)) byId(id).onclick = () => click();
  byId("numbers").onchange = ({ target }) => setView({ numbers: target.checked });
  byId("championship").onchange = ({ target }) => play.setChampionship(target.checked);
}
