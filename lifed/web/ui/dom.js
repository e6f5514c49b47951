// Small helpers for the page. Text only ever goes in as `textContent`.

const MESSAGE_MILLISECONDS = 6000;
const PEOPLE = ["#d75f00", "#008787", "#af5fd7", "#5f8700", "#d75f87", "#5f5fd7"]; // as in the terminal

/** @param {number} person */
export const colourOf = (person) => PEOPLE[person % PEOPLE.length];

/**
 * @template {Element} Kind
 * @param {string} selector
 * @param {new () => Kind} kind
 */
export function find(selector, kind) {
  const found = document.querySelector(selector);
  if (!(found instanceof kind)) throw new Error(`the page has no ${selector}`);
  return found;
}

/** Without control characters, or overrides of the text's direction. @param {string} text */
const plain = (text) => text.replace(/[\p{Cc}\p{Cf}]/gu, " ").trim();

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {(Node | string)[]} children
 */
export function make(tag, ...children) {
  const element = document.createElement(tag);
  element.append(...children.map((child) => (typeof child === "string" ? plain(child) : child)));
  return element;
}

/** @param {string} selector @param {string} text */
export function write(selector, text) {
  const element = find(selector, HTMLElement);
  if (element.textContent !== plain(text)) element.textContent = plain(text);
}

/** @param {string} text */
export function say(text, isError = false, milliseconds = MESSAGE_MILLISECONDS) {
  const message = find("#message", HTMLElement);
  write("#message", text);
  message.classList.toggle("error", isError);
  clearTimeout(Number(message.dataset.timer));
  if (milliseconds < Infinity) message.dataset.timer = String(setTimeout(() => write("#message", ""), milliseconds));
}
