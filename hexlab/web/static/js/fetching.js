// Asking the server for analysis, and drawing its answer.

import { byId } from "./dom.js";
import { t } from "./language.js";
import { clearMessage, showMessage } from "./message.js";
import { changed } from "./state.js";

const RETRY_MS = 2000;

/** A failed request is forgotten after a while, so that a view that still needs it asks again. */
export function fetchWith(latest, route, body, keep, onFailure = () => {}) {
  const succeed = (answer) => {
    if (byId("message-text").textContent.startsWith(t("analysisFailed", ""))) clearMessage();
    keep(answer);
    changed();
  };
  const fail = (error) => {
    showMessage(t("analysisFailed", error.message));
    onFailure();
    changed();
    setTimeout(() => {
      latest.forgetFailure();
      changed();
    }, RETRY_MS);
  };
  latest.ask(route, body, succeed, fail);
}
