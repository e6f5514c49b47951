// What the browser keeps between visits. A browser that allows no storage keeps it until a reload.

/** One text, which lasts as long as the tab or, with `localStorage`, for every tab. */
export class Remembered {
  #value = "";

  /** @param {"sessionStorage" | "localStorage"} storage @param {string} key */
  constructor(storage, key) {
    this.storage = storage;
    this.key = key;
  }

  get value() {
    try {
      return window[this.storage].getItem(this.key) ?? "";
    } catch {
      return this.#value;
    }
  }

  set value(text) {
    try {
      if (text) window[this.storage].setItem(this.key, text);
      else window[this.storage].removeItem(this.key);
    } catch {
      this.#value = text;
    }
  }
}
