// Small helpers for the page. Text only ever goes in as `textContent`.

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

/** @param {Element} element @param {string} text */
export function setText(element, text) {
  if (element.textContent !== plain(text)) element.textContent = plain(text);
}

/** @param {string} selector @param {string} text */
export const write = (selector, text) => setText(find(selector, HTMLElement), text);

/** @param {string} text @param {() => unknown} onClick */
export const makeButton = (text, onClick) => Object.assign(make("button", text), { type: "button", onclick: onClick });

/** Whether keys and pastes belong to a field. @param {EventTarget | null} target */
export const takesText = (target) =>
  target instanceof HTMLSelectElement || target instanceof HTMLTextAreaElement
  || (target instanceof HTMLInputElement && !["range", "radio", "checkbox"].includes(target.type));

/** Runs a form's action in place of submitting it. @param {string} selector @param {() => unknown} action */
export function onSubmit(selector, action) {
  find(selector, HTMLFormElement).onsubmit = (event) => {
    event.preventDefault();
    action();
  };
}

/** Has a button open a hidden file input. @param {string} button @param {string} input @param {(file: File) => Promise<unknown>} action */
export function onFileChosen(button, input, action) {
  const chooser = find(input, HTMLInputElement);
  find(button, HTMLElement).onclick = () => chooser.click();
  chooser.onchange = async () => {
    if (chooser.files?.[0]) await action(chooser.files[0]);
    chooser.value = ""; // so that the same file can be chosen again, once it is corrected
  };
}

/** Rebuilds a list only when it has changed, so that focus stays put, and says whether it did. @param {string} selector @param {unknown} facts @param {() => Node[]} build */
export function showList(selector, facts, build) {
  const list = find(selector, HTMLElement);
  if (list.dataset.shown === JSON.stringify(facts)) return false;
  list.dataset.shown = JSON.stringify(facts);
  list.replaceChildren(...build());
  return true;
}
