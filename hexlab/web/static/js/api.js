// Requests to the hexlab server, which knows the rules and holds no game.

import { t, translated } from "./language.js";
import { withdrawMessage } from "./message.js";

const RETRY_MS = 2000;
let retry = null;

const token = new URLSearchParams(location.search).get("token");

async function request(route, options) {
  let answer;
  try {
    const headers = { ...options?.headers, "X-Token": token };
    answer = await (await fetch(`api/${route}`, { ...options, headers })).json();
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

export const post = (route, body, signal) =>
  request(route, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
    signal,
  });

export const upload = (route, file, query) =>
  request(`${route}?${new URLSearchParams(query)}`, { method: "POST", body: file });

/** A request of which only the newest matters: an overtaken answer is dropped. */
export class Latest {
  #controller = null;
  #question = null;
  #hasFailed = false;

  get waiting() {
    return this.#controller !== null;
  }

  cancel() {
    this.#controller?.abort();
    this.#controller = this.#question = null;
    this.#hasFailed = false;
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
    post(route, body, controller.signal).then(unlessOvertaken(onAnswer), unlessOvertaken(onError));
  }
}
