// The page's words, in the browser's language or the one chosen for this tab.

import en from "./words/en.js";
import zh from "./words/zh.js";

const WORDS = { en, zh };

const language = [sessionStorage.getItem("language"), ...navigator.languages, "en"]
  .map((tag) => tag?.split("-")[0])
  .find((code) => code in WORDS);

let vocabulary = WORDS[language];

export function t(key, ...values) {
  const words = vocabulary[key];
  return typeof words === "function" ? words(...values) : words;
}

/** In a championship, the colours are red and blue. */
export function useRedAndBlue(wanted) {
  vocabulary = { ...WORDS[language], ...(wanted && WORDS[language].redAndBlue) };
  translatePage();
}

/** A message of the server is English text. The commonest also have a code and its values. */
export function translated({ text, code, values = {} }) {
  const inWords = (value) =>
    Array.isArray(value) ? value.map(inWords) : value?.text ? translated(value) : value;
  const own = Object.entries(values).map(([name, value]) => [name, inWords(value)]);
  return t("serverMessages")[code]?.(Object.fromEntries(own)) ?? text;
}

/** For words that a player or a record supplies, such as a phase: unknown ones stay as they are. */
export const term = (kind, word) => (Object.hasOwn(t(kind), word) ? t(kind)[word] : word);

export const whole = (number) => number.toLocaleString(language);

export function translatePage() {
  document.documentElement.lang = t("tag");
  for (const element of document.querySelectorAll("[data-text], [data-label], [data-aria]")) {
    const { text, label, aria, hint } = element.dataset;
    if (text) element.textContent = t(text);
    if (label) element.title = t(label);
    if (aria) element.setAttribute("aria-label", t(aria));
    if (hint) element.placeholder = t(hint);
  }
}

export function switchLanguage() {
  sessionStorage.setItem("language", language === "en" ? "zh" : "en");
  location.reload();
}
