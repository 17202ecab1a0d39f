// Elements are only ever built here, from nodes and strings, so that no text becomes markup.

export const byId = (id) => document.getElementById(id);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter((child) => child !== false && child != null));
  return element;
}

export const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const dot = (colour) => html("i", { class: `dot ${colour}` });

export const option = (value, text = value) => html("option", { value }, text);

/** Wrap `draw` so that it runs only when an argument differs from the last call's. */
export function whenChanged(draw) {
  let last = null;
  return (...inputs) => {
    if (last?.every((input, index) => input === inputs[index])) return;
    last = inputs;
    draw(...inputs);
  };
}

/** Run `submit` for a dialog's form, and close the dialog or show in it what went wrong. */
export function onSubmit(dialog, submit) {
  const problem = dialog.querySelector(".problem");
  const button = dialog.querySelector("footer .primary");
  dialog.addEventListener("close", () => problem.replaceChildren());
  dialog.querySelector("form").onsubmit = async (event) => {
    event.preventDefault();
    if (button.classList.contains("waiting")) return;
    button.classList.add("waiting");
    try {
      await submit();
      dialog.close();
    } catch (error) {
      problem.textContent = error.message;
    } finally {
      button.classList.remove("waiting");
    }
  };
}

/** Resolves when no dialog is open. */
export async function dialogsClosed() {
  for (let dialog; (dialog = document.querySelector("dialog[open]"));) {
    await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  }
}
