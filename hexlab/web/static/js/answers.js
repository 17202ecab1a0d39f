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

const adviser = byId("adviser");
const questions = new Map(); // one for each player that was asked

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
  if (!questions.has(name)) questions.set(name, new Latest());
  questions.get(name).cancel();
  const body = { line: request(shown(), analysedPly()), seat };
  fetchWith(questions.get(name), "move", body, (report) => {
    const others = askedAt(key).answers.filter((answer) => answer.name !== name);
    keep(key, { answers: [...others, { ...report, name, seat }], chosen: name });
  });
  changed();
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

const offerAdvisers = whenChanged((names) => {
  const before = adviser.value;
  adviser.replaceChildren(...JSON.parse(names).map((name) => option(name)));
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
  offerAdvisers(JSON.stringify([...advisers().keys()].sort()));
  drawAnswers(state.game, state.view, place(), state.asked[place()]);
  const isWaiting = [...questions.values()].some((question) => question.waiting);
  byId("ask").classList.toggle("waiting", isWaiting);
}

export function wireAnswers() {
  byId("ask").onclick = ask;
}
