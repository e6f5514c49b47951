// Pattern files, in and out. The daemon reads and writes them; only their content travels.

import { find, make, say } from "../ui/dom.js";
import { raiseGhost } from "../board/editing.js";
import { Refusal } from "../net/link.js";

/** @import {Session} from "../net/session.js" */

/** @param {Blob} file @returns {Promise<string>} */
function base64Of(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(new Refusal("not_found", "That file cannot be read."));
    reader.readAsDataURL(file);
  });
}

/** @param {Session} session @param {File} file */
async function load(session, file) {
  const data = await base64Of(file);
  try {
    await session.request("load", { data });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const mayGrow = error.code === "out_of_bounds" && session.model.hello?.role === "host";
    if (!mayGrow || !confirm(`${file.name}: ${error.message}.\nLoad it on the unbounded plane instead?`)) {
      throw new Refusal(error.code, `${file.name}: ${error.message}`);
    }
    await session.request("load", { data, grow: true });
  }
}

/** @param {Session} session @param {string} format @param {string} extension */
async function download(session, format, extension) {
  const { text, generation } = await session.request("export", { format });
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(make("a"), { href, download: `${session.model.hello?.game}-${generation}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {Session} session */
export function listenForFiles(session) {
  const chooser = find("#file", HTMLInputElement);
  const saver = find("#save", HTMLDialogElement);

  /** @param {Event} event @param {DataTransfer | null} content */
  function take(event, content) {
    event.preventDefault();
    const [file, text] = [content?.files[0], content?.getData("text/plain")];
    if (!session.model.mayEdit) say("You can watch this game, but not change it.");
    else if (file) session.attempt(() => load(session, file));
    else if (text) session.attempt(() => raiseGhost(session, { text }));
  }

  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => take(event, event.dataTransfer));
  document.addEventListener("paste", (event) => {
    if (!(event.target instanceof HTMLInputElement)) take(event, event.clipboardData);
  });
  chooser.addEventListener("change", () => {
    const file = chooser.files?.[0];
    if (file) session.attempt(() => load(session, file).finally(() => (chooser.value = "")));
  });
  saver.addEventListener("click", ({ target }) => {
    if (!(target instanceof HTMLButtonElement) || !target.value) return;
    saver.close();
    session.attempt(() => download(session, target.value, target.name));
  });
}
