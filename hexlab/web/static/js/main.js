// Start the page. Actions (play.js) change the state (state.js), and every view draws it again.

import { renderAnalysis, wireAnalysis } from "./analysis.js";
import { get, post } from "./api.js";
import { renderBoard, wireBoard } from "./board.js";
import { byId } from "./dom.js";
import { wireFiles } from "./files.js";
import { refreshInsight } from "./position_analysis.js";
import { wireKeys } from "./keys.js";
import { switchLanguage, translatePage } from "./language.js";
import { browse, setLibrary, wireLibrary } from "./library.js";
import { clearMessage, showMessage } from "./message.js";
import { renderMoves, wireMoves } from "./moves.js";
import { renderOverlay } from "./overlay.js";
import { newGame, resume } from "./play.js";
import { wireSetup } from "./setup.js";
import { changed, live, onChange, state, storedState } from "./state.js";
import { renderTable, wireTable } from "./controls.js";

function wirePage() {
  wireBoard();
  wireTable();
  wireMoves();
  wireAnalysis();
  wireSetup();
  wireFiles();
  wireLibrary();
  wireKeys();
  byId("language").onclick = switchLanguage;
  byId("help").onclick = () => byId("help-dialog").showModal();
  for (const button of document.querySelectorAll("[data-close]")) {
    button.onclick = () => button.closest("dialog").close();
  }
}

function render() {
  refreshInsight();
  renderBoard();
  renderOverlay();
  renderTable();
  renderAnalysis();
  renderMoves();
}

async function compile() {
  live.compiling = true;
  changed();
  await post("compile", {}).catch((error) => showMessage(error.message));
  live.compiling = false;
  changed();
}

async function start() {
  live.catalogue = await get("catalogue");
  const { adviser, library, size } = live.catalogue;
  const stored = storedState();
  wirePage();
  onChange(render);
  if (library) setLibrary(library);
  if (stored) await resume(stored);
  const opponent = { player: adviser, settings: {} };
  if (!state.game) await newGame(size, false, { black: null, white: opponent });
  if (library && !stored) await browse();
  await compile();
}

translatePage();
byId("message-close").onclick = clearMessage;
start().catch((error) => showMessage(error.message));
