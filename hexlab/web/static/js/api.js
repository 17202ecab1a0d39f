// Requests to the hexlab server, which knows the rules and holds no game.

import { t, translated } from "./language.js";
import { withdrawMessage } from "./message.js";
import { changed } from "./state.js";

const RETRY_MS = 2000;
let retry = null;

const token = new URLSearchParams(location.search).get("token");

/** While a search runs, the server sends white space: a tab while it compiles, or else a space. */
async function bodyOf(response, onCompiling) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let text = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    text += part.value;
    onCompiling?.(part.value.endsWith("\t"));
  }
  return JSON.parse(text);
}

async function request(route, options, onCompiling) {
  let answer;
  try {
    const headers = { ...options?.headers, "X-Token": token };
    answer = await bodyOf(await fetch(`api/${route}`, { ...options, headers }), onCompiling);
  } catch (error) {
    if (options?.signal?.aborted) throw error;
    clearTimeout(retry);
    retry = setTimeout(() => request("catalogue").catch(() => {}), RETRY_MS);
    throw new Error(t("noServer"));
  }
  withdrawMessage(t("noServer"));
  if (answer.error) throw new Error(translated({ text: answer.error, ...answer }));
  return answer;
}

export const get = (route) => request(route);

export function post(route, body, signal, onCompiling) {
  const headers = { "Content-Type": "application/json" };
  const options = { method: "POST", headers, body: JSON.stringify(body), signal };
  return request(route, options, onCompiling);
}

export const upload = (route, file, query) =>
  request(`${route}?${new URLSearchParams(query)}`, { method: "POST", body: file });

/** A request of which only the newest matters: an overtaken answer is dropped. */
export class Latest {
  #controller = null;
  #question = null;
  #hasFailed = false;
  #isCompiling = false;

  get waiting() {
    return this.#controller !== null;
  }

  get isCompiling() {
    return this.waiting && this.#isCompiling;
  }

  cancel() {
    this.#controller?.abort();
    this.#controller = this.#question = null;
    this.#hasFailed = this.#isCompiling = false;
  }

  forgetFailure() {
    if (this.#hasFailed) this.cancel();
  }

  /** Does nothing if this is what was asked last. */
  ask(route, body, onAnswer, onError) {
    const question = JSON.stringify([route, body]);
    if (question === this.#question) return;
    this.cancel();
    const controller = new AbortController();
    this.#controller = controller;
    this.#question = question;
    const unlessOvertaken = (handle) => (outcome) => {
      if (controller.signal.aborted) return;
      this.#controller = null;
      this.#hasFailed = handle === onError;
      handle(outcome);
    };
    const onCompiling = (isCompiling) => {
      if (isCompiling === this.#isCompiling) return;
      this.#isCompiling = isCompiling;
      changed();
    };
    const answer = post(route, body, controller.signal, onCompiling);
    answer.then(unlessOvertaken(onAnswer), unlessOvertaken(onError));
  }
}
