// Asking the server for analysis, and drawing its answer.

import { t } from "./language.js";
import { showMessage, withdrawMessage } from "./message.js";
import { changed } from "./state.js";

const RETRY_MS = 2000;

/** A failed request is forgotten after a while, so that a view that still needs it asks again. */
export function fetchWith(latest, route, body, keep, onFailure = () => {}) {
  const succeed = (answer) => {
    withdrawMessage(t("analysisFailed", ""));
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
