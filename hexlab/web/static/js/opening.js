// Opening a record by button or drop, and a link or a move list by pasting it.

import { upload } from "./api.js";
import { byId, dialogsClosed } from "./dom.js";
import { openGame } from "./games.js";
import { t, translated } from "./language.js";
import { browse, setCollection } from "./library.js";
import { showMessage } from "./message.js";
import { typedMove } from "./notation.js";
import { playTyped } from "./play.js";
import { page, state } from "./state.js";
import { keepFiles, keptFiles } from "./storage.js";

/** {text, action}, or null. */
function noticeOf(warnings, files, rows) {
  if (!warnings.length) return null;
  if (!warnings.some(({ code }) => code === "otherRows")) {
    return { text: warnings.map(translated).join("\n") };
  }
  const action = { label: t("readFromTop"), run: () => openFiles(files, "top") };
  return rows === "bottom" ? { text: t("upsideDown"), action } : null;
}

/** The games of several files make one list. */
async function listingOf(files, query) {
  const { max_upload } = page.catalogue;
  const listings = [];
  for (const file of files) {
    if (file.size > max_upload) throw new Error(t("tooLarge", file.name, max_upload / 1e6));
    listings.push(await upload("open", file, { ...query, name: file.name }));
  }
  const all = (name) => listings.flatMap((listing) => listing[name]);
  const title = all("title").join(", ");
  return { title, rows: all("rows"), games: all("games"), warnings: all("warnings") };
}

async function openFiles(files, rows = "bottom") {
  byId("open").classList.add("waiting");
  try {
    const query = { rows, size: state.game.size };
    const listing = await listingOf(files, query);
    const notice = noticeOf(listing.warnings, files, rows);
    // What is being typed into a dialog is meant for the present game.
    for (const dialog of document.querySelectorAll("dialog:not(:has(form))")) dialog.close();
    await dialogsClosed();
    if (listing.games.length > 1) {
      setCollection({ ...listing, notice });
      await keepFiles(files, query).catch(() => showMessage(t("storageFull")));
      return await browse("file");
    }
    await openGame(listing.games[0]);
    if (notice) showMessage(notice.text, notice);
  } catch (error) {
    showMessage(t("openFailed", error.message));
  } finally {
    byId("open").classList.remove("waiting");
  }
}

/** After a reload. */
export async function reopenCollection() {
  const kept = await keptFiles();
  if (kept) setCollection(await listingOf(kept.files, kept.query));
}

/** One move is played. A link, a record or a list of moves is opened as a game. */
export function enter(text) {
  try {
    const plain = text.normalize("NFKC").toLowerCase();
    const move = plain === "resign" ? plain : typedMove(text);
    if (move) return playTyped(move, { r: "black", b: "white" }[plain.match(/^(.) *\(/)?.[1]]);
    const isList = !/[#[]|https?:/.test(plain);
    if (isList && !/\d\D+\d/.test(plain)) throw new Error(t("notAMove", text));
    // An operator who misses an Enter must not lose the game from the board.
    if (isList && (state.clock || state.game.championship)) throw new Error(t("oneMoveOnly"));
    return openFiles([new File([isList ? plain : text], t("pastedText"))]);
  } catch (error) {
    return showMessage(error.message, { passing: true });
  }
}

function wireDropping() {
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  const highlight = (on) => document.body.classList.toggle("dropping", on);
  addEventListener("dragleave", () => highlight(false));
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    highlight(true);
  });
  addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    highlight(false);
    openFiles([...event.dataTransfer.files]);
  });
}

export function wireOpening() {
  const picker = byId("file");
  byId("open").onclick = () => picker.click();
  picker.onchange = () => {
    if (picker.files.length) openFiles([...picker.files]);
    picker.value = "";
  };
  wireDropping();
  addEventListener("paste", ({ target, clipboardData }) => {
    const isForAField = target.matches?.("textarea, input:not([type=checkbox], [type=radio])");
    const text = clipboardData.getData("text").trim();
    if (text && !isForAField && !document.querySelector("dialog[open]")) enter(text);
  });
}
