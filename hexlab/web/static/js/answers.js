// The move that was played in the analysed position, beside what other players would play.

import { Latest } from "./api.js";
import { byId, html, option, whenChanged } from "./dom.js";
import { fetchWith } from "./fetching.js";
import { t, whole } from "./language.js";
import { makerOf, settingsOf } from "./names.js";
import { moveName } from "./notation.js";
import { chance, describe } from "./report.js";
import { COLOURS, analysedPly, changed, page, placeAt, request, shown, state } from "./state.js";
import { other } from "./tree.js";

const MOST_VISITED_SHOWN = 3;
const LONGEST_LINE_SHOWN = 8;
// The server runs four searches at once, and one of them is kept free for the game itself.
const MOST_ASKED_AT_ONCE = 3;

const adviser = byId("adviser");
/** The unanswered questions, the oldest first. Each is {gameId, key, name, body, latest}. */
let questions = [];

export const isAdviserCompiling = () => questions.some(({ latest }) => latest.isCompiling);

const place = () => placeAt(analysedPly());

/** The `answers` that were asked for, and the name of the `chosen` one. */
const askedAt = (key) => state.asked[key] ?? { answers: [], chosen: null };
const keep = (key, asked) => (state.asked = { ...state.asked, [key]: asked });

/** Each is a player's report with its `name`. */
function answers() {
  const step = shown().steps[analysedPly() + 1];
  const played = step && { ...step.report, ...step.by, name: makerOf(step), move: step.move };
  return [...(played ? [{ ...played, played: true }] : []), ...askedAt(place()).answers];
}

export function chosenAnswer() {
  const asked = askedAt(place());
  return asked.answers.find(({ name }) => name === asked.chosen) ?? answers()[0] ?? null;
}

/** By name: the configured players, and over them those of this game with their own settings. */
function advisers() {
  const { header, seats } = state.game;
  const mover = page.positions[analysedPly()].to_move;
  const own = (name) => [name, { player: name, settings: {} }];
  const sides = [other(mover), mover];
  return new Map([
    ...page.catalogue.players.map(({ name }) => own(name)),
    ...sides.filter((colour) => seats[colour]).map((colour) => [header[colour], seats[colour]]),
    ...sides
      .map((colour) => state.seats[colour])
      .flatMap((seat) => (seat ? [[seat.player, seat]] : [])),
  ]);
}

function ask() {
  const [key, { header, seats }] = [place(), state.game];
  const seat = advisers().get(adviser.value);
  const differs = COLOURS.some(
    (colour) => seats[colour] === null && header[colour] === seat.player,
  );
  const name = differs ? t("notAsInTheRun", adviser.value) : adviser.value;
  if (questions.some((each) => each.key === key && each.name === name)) return;
  const body = { line: request(shown(), analysedPly()), seat };
  questions.push({ gameId: state.game.id, key, name, body, latest: new Latest() });
  changed();
}

/** A question ends only with its answer, with a failure, or with its game. */
export function sendQuestions() {
  const isStale = ({ gameId }) => gameId !== state.game.id;
  for (const { latest } of questions.filter(isStale)) latest.cancel();
  questions = questions.filter((question) => !isStale(question));
  for (const question of questions.slice(0, MOST_ASKED_AT_ONCE)) {
    const { key, name, body, latest } = question;
    const finish = () => (questions = questions.filter((each) => each !== question));
    const keepAnswer = (report) => {
      const others = askedAt(key).answers.filter((answer) => answer.name !== name);
      keep(key, { answers: [...others, { ...report, name, seat: body.seat }], chosen: name });
      finish();
    };
    fetchWith(latest, "move", body, keepAnswer, finish);
  }
}

function row(answer) {
  const { name, played, resigned, move, seat } = answer;
  const choose = () => {
    keep(place(), { ...askedAt(place()), chosen: played ? null : name });
    changed();
  };
  const isChosen = played ? chosenAnswer().played : answer === chosenAnswer();
  const told = t(played ? "played" : "wouldPlay", name, resigned ? t("resign") : moveName(move));
  return html(
    "button",
    { onclick: choose, "aria-current": Boolean(isChosen), title: `${told} ${settingsOf(seat)}` },
    html("b", {}, told),
    html("span", {}, chance(answer)),
  );
}

function details({ value: _inTheRow, visits = {}, line = [], ...report }) {
  const mostVisited = Object.entries(visits)
    .sort(([, one], [, another]) => another - one)
    .slice(0, MOST_VISITED_SHOWN)
    .map(([cell, count]) => `${moveName(cell)} ${whole(count)}`)
    .join(" · ");
  const expected = line.slice(0, LONGEST_LINE_SHOWN).map(moveName).join(" ");
  return [
    describe(report) || t("noSearch"),
    mostVisited ? t("mostVisited", mostVisited) : state.view.marks === "visits" && t("noVisits"),
    line.length > 1 && t("expectedLine", expected),
  ].filter(Boolean);
}

/** The labels of a run's players that the page can neither seat nor find among its own. */
function unavailable() {
  const { header, seats } = state.game;
  const labels = COLOURS.filter((colour) => seats[colour] === null).map((each) => header[each]);
  return labels.filter((label) => !advisers().has(label));
}

const offerAdvisers = whenChanged(() => {
  const before = adviser.value;
  adviser.replaceChildren(
    ...[...advisers().keys()].sort().map((name) => option(name)),
    ...unavailable().map((name) => html("option", { disabled: true }, t("cannotBeAsked", name))),
  );
  adviser.value = advisers().has(before) ? before : page.catalogue.adviser;
});

// Drawing them again under the pointer would swallow a click.
const drawAnswers = whenChanged(() => {
  const isOver = Boolean(page.positions[analysedPly()].winner);
  const lines = chosenAnswer() ? details(chosenAnswer()) : isOver ? [] : [t("noSearch")];
  byId("decision").replaceChildren(
    ...answers().map(row),
    ...lines.map((text) => html("p", { class: "note" }, text)),
  );
  // Not scrollIntoView, which would move the page.
  byId("decision").scrollTop = byId("decision").querySelector("[aria-current]")?.offsetTop ?? 0;
  byId("ask").disabled = isOver;
});

export function renderAnswers() {
  offerAdvisers(JSON.stringify([[...advisers().keys()].sort(), unavailable()]));
  drawAnswers(state.game, state.view, place(), state.asked[place()]);
  byId("ask").classList.toggle("waiting", questions.length > 0);
}

export function wireAnswers() {
  byId("ask").onclick = ask;
}
