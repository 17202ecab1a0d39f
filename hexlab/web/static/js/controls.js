// What surrounds the board: the players' plates, whose turn it is, and the buttons below.

import { byId, dot, html, whenChanged } from "./dom.js";
import { t } from "./language.js";
import { makerOf, nameOf } from "./names.js";
import { moveName } from "./notation.js";
import * as play from "./play.js";
import { describe, result } from "./report.js";
import {
  COLOURS,
  SWAP,
  atEnd,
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

const SWITCHES = ["numbers", "championship"];

const thinking = () => play.running() && Boolean(seatToMove());

function status() {
  const mover = t(position().to_move);
  if (outcome()) return result(outcome());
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

/** For the operator at a championship, who has to call the move out. */
function renderCall() {
  const step = stepsSoFar().findLast(({ by }) => by.seat && !by.recorded);
  byId("call").hidden = !state.view.championship;
  byId("call-move").textContent = step ? moveName(step.move) : "–";
  byId("call").classList.toggle("answered", step !== stepsSoFar().at(-1));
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
      !outcome() && position().to_move === colour,
    );
  };
}

const plates = COLOURS.map(plate);
const announce = whenChanged((text) => (byId("status").textContent = text));

function renderButtons() {
  const over = Boolean(outcome());
  for (const id of ["first", "back", "undo"]) byId(id).disabled = state.cursor === 0;
  for (const id of ["last", "forward", "redo"]) byId(id).disabled = atEnd();
  if (over) byId("undo").disabled = false;
  byId("run").hidden = byId("step").hidden = humans().length === 2;
  byId("run").disabled = byId("step").disabled = !playable() || !seatToMove();
  byId("run").textContent = t(play.running() ? "pause" : atEnd() ? "run" : "runFromHere");
  byId("run").classList.toggle("primary", !play.running());
  // It keeps its place, or Resign would slide under a double click.
  byId("swap").hidden = !state.game.swap || humans().length === 0;
  byId("swap").disabled = !(position().can_swap && humanToMove());
  byId("resign").hidden = humans().length === 0;
  byId("resign").disabled = over;
  byId("resign").textContent = t("resigns", t(play.whoResigns()));
  for (const name of SWITCHES) byId(name).checked = state.view[name];
}

export function renderControls() {
  const { size, swap, record } = state.game;
  const header = shown().tip === record ? state.game.header : {};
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
    undo: play.undo,
    redo: play.redo,
    run: play.toggleRunning,
    step: play.step,
    swap: () => play.playMove(SWAP),
    resign: play.resign,
  };
  for (const [id, click] of Object.entries(clicks)) byId(id).onclick = () => click();
  for (const name of SWITCHES) byId(name).onchange = () => setView({ [name]: byId(name).checked });
}
