// Start the page. Actions (turns.js) change the state (state.js) by the rule in live.js, and
// every view draws it again.

import { renderAnalysis, wireAnalysis } from "./analysis.js";
import { sendQuestions } from "./answers.js";
import { get, post } from "./api.js";
import { renderBoard, wireBoard } from "./board.js";
import { renderClocks, wireClocks } from "./clock_controls.js";
import { renderControls, wireControls } from "./controls.js";
import { byId, whenChanged } from "./dom.js";
import { wireFocus } from "./focus.js";
import { newGame, resume } from "./games.js";
import { wireKeys } from "./keys.js";
import { switchLanguage, t, translatePage, useRedAndBlue } from "./language.js";
import { browse, wireLibrary } from "./library.js";
import { clearMessage, showMessage } from "./message.js";
import { renderMoves, wireMoves } from "./moves.js";
import { reopenCollection, wireOpening } from "./opening.js";
import { renderOverlay } from "./overlay.js";
import { refreshAnalysis } from "./position_analysis.js";
import { wireSaving } from "./saving.js";
import { wireSetup } from "./setup.js";
import { changed, page, onChange, state, storedState } from "./state.js";
import { keepTheClock, store } from "./storage.js";

function wirePage() {
  wireBoard();
  wireControls();
  wireClocks();
  wireMoves();
  wireAnalysis();
  wireSetup();
  wireOpening();
  wireSaving();
  wireLibrary();
  wireKeys();
  wireFocus();
  keepTheClock();
  byId("language").onclick = switchLanguage;
  byId("help").onclick = () => byId("help-dialog").showModal();
  for (const button of document.querySelectorAll("[data-close]")) {
    button.onclick = () => button.closest("dialog").close();
  }
}

const renderColours = whenChanged((championship) => {
  document.body.classList.toggle("championship", championship);
  useRedAndBlue(championship);
});

function render() {
  renderColours(Boolean(state.game.championship));
  refreshAnalysis();
  sendQuestions();
  renderBoard();
  renderOverlay();
  renderControls();
  renderClocks();
  renderAnalysis();
  renderMoves();
}

async function compile() {
  page.compiling = true;
  changed();
  await post("compile", {}).catch((error) => showMessage(error.message));
  page.compiling = false;
  changed();
}

/** If a request fails here, nothing is stored, so the next try finds the game as it was. */
async function start() {
  page.catalogue = await get("catalogue");
  const { adviser, library, size } = page.catalogue;
  const stored = storedState();
  onChange(render);
  onChange(store);
  if (stored) await resume(stored);
  else await newGame(size, false, { black: null, white: { player: adviser, settings: {} } });
  wirePage();
  document.body.classList.remove("starting");
  if (library && !stored) await browse("server");
  await reopenCollection();
  await compile();
}

translatePage();
byId("message-close").onclick = clearMessage;
start().catch((error) =>
  showMessage(error.message, { action: { label: t("tryAgain"), run: () => location.reload() } }),
);
