// Pattern files and rule files, in and out. The daemon reads and writes them; only their content travels.

import { raiseGhost } from "../board/editing.js";
import { copyBoard } from "../board/selection.js";
import { PLANE } from "../model/geometry.js";
import { Refusal } from "../model/refusal.js";
import { zipOf } from "../net/zip.js";
import { find, make, takesText } from "../ui/dom.js";
import { ask } from "./asking.js";

/** @import {Session} from "../net/session.js" */

const MOST_UNCOMPRESSED_BYTES = 2 ** 12;
const MOST_BYTES = 32 * 2 ** 20; // the daemon's limit on a file

/** @param {Blob} file @returns {Promise<string>} */
function base64Of(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

/** A file travels compressed, unless it is tiny or already is. @param {File} file */
async function compressed(file) {
  const start = String(new Uint8Array(await file.slice(0, 2).arrayBuffer()));
  const isCompressed = ["31,139", "80,75"].includes(start); // gzip, and zip
  if (isCompressed || file.size <= MOST_UNCOMPRESSED_BYTES) return file;
  const content = await new Response(file.stream().pipeThrough(new CompressionStream("gzip"))).blob();
  return new File([content], file.name);
}

/** The `data` of a command. Several files go as one zip. @param {File[]} files */
async function dataOf(files, mayCompress = true) {
  if (files.reduce((total, { size }) => total + size, 0) > MOST_BYTES) throw new Refusal("too_big", "it is over the file limit of 32 MiB");
  try {
    const parts = mayCompress ? await Promise.all(files.map(compressed)) : files;
    return await base64Of(parts.length > 1 ? await zipOf(parts) : parts[0]);
  } catch {
    throw new Refusal("not_found", "it cannot be read");
  }
}

/** Sends a list of names, a task or a rule as it is, and names the file in any refusal. @param {File} file @param {(data: string) => Promise<unknown>} send */
export async function withFile(file, send) {
  try {
    if (!file.size) throw new Refusal("bad_request", "it is empty");
    await send(await dataOf([file], false));
  } catch (error) {
    throw error instanceof Refusal ? new Refusal(error.code, `Cannot use ${file.name}: ${error.message}`, error.isCurrent) : error;
  }
}

/** A host is offered the plane for what does not fit. @param {Session} session @param {string} data @param {Refusal} refusal */
async function offerPlane(session, data, refusal) {
  if (session.model.camera.board === PLANE) throw refusal;
  if (session.model.role !== "host") throw new Refusal(refusal.code, `${refusal.message}. Only a host can make the board larger`);
  if (!(await ask(`${refusal.message}. Load it on the unbounded plane instead, in place of this board?`, "Load it"))) throw refusal;
  await session.change("load", { data, grow: true });
}

/** @param {Session} session @param {File} file @param {File[]} rules Among which its rule may be. */
async function load(session, file, rules = []) {
  session.model.checkMayEdit();
  try {
    const data = await dataOf([file, ...rules]);
    await session.change("load", { data }).catch((/** @type {Refusal} */ refusal) => {
      if (refusal.code !== "out_of_bounds") throw refusal;
      return offerPlane(session, data, new Refusal(refusal.code, `It does not fit: ${refusal.message}`));
    });
  } catch (error) {
    throw error instanceof Refusal ? new Refusal(error.code, `Cannot load ${file.name}: ${error.message}`, error.isCurrent) : error;
  }
}

/** @param {Session} session @param {File} file */
export async function useRuleFile(session, file) {
  const { model } = session;
  model.checkMayEdit();
  if (model.role !== "host") throw new Refusal("forbidden", `Only a host can change the rule. To load a pattern under ${file.name}, give both files together.`);
  await withFile(file, (data) => session.change("rule", { data }));
  find("#settings", HTMLDialogElement).close();
  const { rule } = await session.refreshStatus();
  if (!model.message) model.say(`The rule is now ${rule}.`);
}

/** Takes a pattern, a rule, or a pattern with its rule. @param {Session} session @param {File[]} files */
function openFiles(session, files) {
  const rules = files.filter(({ name }) => name.toLowerCase().endsWith(".rule"));
  const patterns = files.filter((file) => !rules.includes(file));
  if (patterns.length === 1) return load(session, patterns[0], rules);
  if (files.length === 1) return useRuleFile(session, rules[0]);
  throw new Refusal("bad_request", "Give one file at a time, or one pattern with its .rule file.");
}

/** Text becomes a ghost, unless it is too large for the board or for a preview. @param {Session} session @param {string} text */
async function paste(session, text) {
  const file = new File([text], "the pasted text");
  const data = await dataOf([file]);
  try {
    await raiseGhost(session, { data });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (error.code === "bad_pattern") throw new Refusal(error.code, `That text is not a pattern (${error.message})`);
    if (error.code === "out_of_bounds") await offerPlane(session, data, error);
    else if (error.code === "too_big" && (await ask(`${error.message}. Load it in place of this board instead?`, "Load it"))) {
      await load(session, file);
    } else throw error;
  }
}

/** @param {Session} session */
export function pasteOwnCopy(session) {
  const { clipboard } = session.model;
  if (clipboard === null) throw new Refusal("not_found", "Nothing has been copied here yet: use the Select tool, and then Copy.");
  return paste(session, clipboard);
}

/** @param {string} name @param {BlobPart} content */
export function saveFile(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(make("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Without a byte order mark, Excel misreads names that are not ASCII. @param {string} name @param {string} csv */
export const saveTable = (name, csv) => saveFile(name, csv.replace(/^\uFEFF?/, "\uFEFF"));

/** @param {Session} session @param {string} format @param {string} extension */
export async function download(session, format, extension, walls = true) {
  const { text, generation } = await session.request("export", { format, walls });
  saveFile(`${session.model.hello?.game}-${generation}.${extension}`, text);
}

/** @param {Session} session */
export function chooseFile({ model }) {
  model.checkMayEdit();
  find("#file", HTMLInputElement).click();
}

export function openSave() {
  find("#save", HTMLDialogElement).showModal();
}

/** @param {Session} session */
export function listenForFiles(session) {
  const chooser = find("#file", HTMLInputElement);
  const saver = find("#save", HTMLDialogElement);

  /** @param {Event} event @param {DataTransfer | null} content */
  function take(event, content) {
    event.preventDefault();
    const [files, text] = [[...(content?.files ?? [])], content?.getData("text/plain")];
    session.attempt(async () => {
      if (!files.length && !text) throw new Refusal("bad_request", "That holds neither a file nor any text.");
      await (files.length ? openFiles(session, files) : paste(session, text ?? ""));
    });
  }

  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => take(event, event.dataTransfer));
  document.addEventListener("paste", (event) => takesText(event.target) || take(event, event.clipboardData));
  chooser.addEventListener("change", async () => {
    const files = [...(chooser.files ?? [])];
    if (files.length) await session.attempt(() => openFiles(session, files));
    chooser.value = "";
  });
  find("#copy-board", HTMLElement).onclick = () => {
    saver.close();
    session.attempt(() => copyBoard(session));
  };
  saver.addEventListener("click", ({ target }) => {
    if (!(target instanceof HTMLButtonElement) || !target.value) return;
    saver.close();
    session.attempt(() => download(session, target.value, target.name, target.dataset.walls !== "false"));
  });
}
