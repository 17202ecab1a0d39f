// Opening a record by button or drop, and a link or a move list by pasting it.

import { upload } from "./api.js";
import { byId, dialogsClosed } from "./dom.js";
import { openGame } from "./games.js";
import { t, translated } from "./language.js";
import { browse, setCollection } from "./library.js";
import { showMessage } from "./message.js";
import { typedMove } from "./notation.js";
import { playTyped, resign } from "./play.js";
import { live, state } from "./state.js";
import { keepFile, keptFile } from "./storage.js";

const LISTED_MOVE = /[rb]\([a-z],\d+\)|\b[a-z],?\d+/gi;

/** {text, action}, or null. */
function noticeOf(warnings, file, rows) {
  if (!warnings.length) return null;
  if (!warnings.some((warning) => warning.includes("--rows"))) {
    return { text: warnings.map(translated).join("\n") };
  }
  const action = { label: t("readFromTop"), run: () => openFile(file, "top") };
  return rows === "bottom" ? { text: t("upsideDown"), action } : null;
}

async function openFile(file, rows = "bottom") {
  const { max_upload } = live.catalogue;
  byId("open").classList.add("waiting");
  try {
    if (file.size > max_upload) throw new Error(t("tooLarge", file.name, max_upload / 1e6));
    const query = { name: file.name, rows, size: state.game.size };
    const listing = await upload("open", file, query);
    const notice = noticeOf(listing.warnings, file, rows);
    // What is being typed into a dialog is meant for the present game.
    for (const dialog of document.querySelectorAll("dialog:not(:has(form))")) dialog.close();
    await dialogsClosed();
    if (listing.games.length > 1) {
      setCollection({ ...listing, notice });
      await keepFile(file, query).catch(() => showMessage(t("storageFull")));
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
  const kept = await keptFile();
  if (kept) setCollection(await upload("open", kept.file, kept.query));
}

/** One move is played. Anything longer is opened as a game. */
export function enter(text) {
  try {
    const move = typedMove(text);
    const colour = { r: "black", b: "white" }[
      text
        .normalize("NFKC")
        .toLowerCase()
        .match(/^(.) *\(/)?.[1]
    ];
    if (move) return playTyped(move, colour);
    if (text === "resign") return resign();
    if (!/\d\D+\d/.test(text.normalize("NFKC"))) throw new Error(t("notAMove", text));
    if (state.clock?.side) throw new Error(t("oneMoveOnly"));
    const isList = !/[#[]/.test(text);
    const cells = isList
      ? text.normalize("NFKC").replace(LISTED_MOVE, (each) => typedMove(each))
      : text;
    return openFile(new File([cells], t("pastedText")));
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
    openFile(event.dataTransfer.files[0]);
  });
}

export function wireOpening() {
  const picker = byId("file");
  byId("open").onclick = () => picker.click();
  picker.onchange = () => {
    if (picker.files.length) openFile(picker.files[0]);
    picker.value = "";
  };
  wireDropping();
  addEventListener("paste", ({ target, clipboardData }) => {
    const isForAField = target.matches?.("textarea, input:not([type=checkbox], [type=radio])");
    const text = clipboardData.getData("text").trim();
    if (text && !isForAField && !document.querySelector("dialog[open]")) enter(text);
  });
}
