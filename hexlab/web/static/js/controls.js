// What surrounds the board: the players' plates, whose turn it is, and the buttons below.

import { byId, dot, html, whenChanged } from "./dom.js";
import { t } from "./language.js";
import * as live from "./live.js";
import { headerOf, makerOf, nameOf } from "./names.js";
import { moveName } from "./notation.js";
import * as play from "./play.js";
import { describe, result } from "./report.js";
import {
  COLOURS,
  SWAP,
  atEnd,
  humanToMove,
  outcome,
  page,
  position,
  setView,
  shown,
  state,
} from "./state.js";
import { deleteMove, redo, undo } from "./taking_back.js";
import { isPlayerCompiling } from "./turns.js";

const thinking = () => live.isThinking(state);

/** While a program thinks or a clock runs, the page tells of the live position. */
const isUnderWay = () => thinking() || Boolean(live.runningClock(state));
const moverShown = () => (isUnderWay() ? live.mover(state) : position().to_move);

function status() {
  const mover = t(moverShown());
  const turn = t(thinking() ? "thinking" : "toMove", mover);
  if (isUnderWay() && !live.isAtLive(state)) return t("lookingAt", state.cursor, turn);
  if (outcome()) return result(outcome());
  if (!live.isAtLive(state)) return t("moveOf", state.cursor, shown().moves.length, mover);
  if (thinking() && (page.compiling || isPlayerCompiling())) return t("compiling");
  if (!thinking() && state.seats[moverShown()]) return t("paused", mover);
  return live.hasStoppedClocks(state) ? t("withClocksStopped", turn) : turn;
}

const stepsSoFar = () => shown().steps.slice(1, state.cursor + 1);

/** Of that side's last move, if the player who has the side now made it. */
function latestReport(colour) {
  const step = stepsSoFar().findLast((each) => each.colour === colour);
  return step && makerOf(step) === nameOf(colour) ? step.report : null;
}

/** For the operator at a championship. Only an answer that is still to be called out is bold. */
function renderCall() {
  const { move, isNew } = live.card(state);
  byId("call").hidden = !state.game.championship;
  byId("call-move").textContent = move === "resign" ? t("resign") : move ? moveName(move) : "–";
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
    const isToMove = (isUnderWay() || !outcome()) && moverShown() === colour;
    byId(`plate-${colour}`).classList.toggle("to-move", isToMove);
  };
}

const plates = COLOURS.map(plate);
const announce = whenChanged((text) => (byId("status").textContent = text));

function renderButtons() {
  const [humans, runAction] = [live.humans(state).length, play.runAction()];
  for (const id of ["first", "back"]) byId(id).disabled = state.cursor === 0;
  byId("forward").disabled = atEnd();
  byId("last").disabled = atEnd() && live.isAtLive(state);
  byId("undo").disabled = !live.canUndo(state);
  byId("redo").disabled = !state.takenBack.length;
  byId("delete").disabled = !live.canDelete(state);
  byId("run").disabled = !runAction;
  byId("run").textContent = t(runAction ?? "run");
  byId("run").classList.toggle("primary", runAction === "run");
  for (const id of ["run", "step"]) byId(id).hidden = humans === 2;
  byId("step").disabled = live.isOver(state) || !state.seats[live.mover(state)];
  byId("from-here").disabled = !play.canPlayFromHere();
  // It keeps its place, or Resign would slide under a double click.
  byId("swap").hidden = !state.game.swap || humans === 0;
  byId("swap").disabled = !(position().can_swap && humanToMove());
  byId("resign").hidden = humans === 0;
  byId("resign").disabled = Boolean(outcome());
  byId("resign").textContent = t("resigns", t(play.whoResigns(position())));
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
    last: play.goToEnd,
    undo,
    redo,
    delete: deleteMove,
    run: play.toggleRunning,
    step: play.step,
    "from-here": play.playFromHere,
    swap: () => play.playMove(SWAP),
    resign: () => play.playMove("resign"),
  };
  for (const [id, click] of Object.entries(clicks)) byId(id).onclick = () => click();
  byId("numbers").onchange = ({ target }) => setView({ numbers: target.checked });
  byId("championship").onchange = ({ target }) => play.setChampionship(target.checked);
}
