// Files: how they get into the browser and out of it.

import { Refusal } from "../model/refusal.js";
import { choice } from "./controls.js";
import { ask } from "./dialog.js";

/** @import {Session} from "../net/session.js" */

const MOST_UNCOMPRESSED_BYTES = 2 ** 12;
const MOST_BYTES = 32 * 2 ** 20; // the daemon's limit on a file
export const LIKELIEST_ENCODING = "windows-1252";
const ENCODINGS = {
  "windows-1252": "Western European",
  "windows-1250": "Central European",
  "windows-1251": "Cyrillic",
  "windows-1253": "Greek",
  "windows-1254": "Turkish",
  "windows-1255": "Hebrew",
  "windows-1256": "Arabic",
  "windows-1257": "Baltic",
  "windows-1258": "Vietnamese",
  "windows-874": "Thai",
  gb18030: "Chinese, simplified",
  big5: "Chinese, traditional",
  shift_jis: "Japanese",
  "euc-kr": "Korean",
  macintosh: "Western, from a Mac",
  "utf-16le": "Unicode",
};

/** Has `use` take what is chosen. @param {Session} session @param {(...files: File[]) => unknown} use */
export function chooseFiles(session, use, multiple = false) {
  const chooser = Object.assign(document.createElement("input"), { type: "file", multiple, hidden: true });
  chooser.oncancel = () => chooser.remove();
  chooser.onchange = () => {
    chooser.remove();
    session.attempt(() => use(...(chooser.files ?? [])));
  };
  document.body.append(chooser); // Safari forgets one that is not in the document
  chooser.click();
}

/** A file travels compressed, unless it is tiny or already is. @param {Blob} file */
async function compressed(file) {
  const start = String(new Uint8Array(await file.slice(0, 2).arrayBuffer()));
  const isCompressed = ["31,139", "80,75"].includes(start); // gzip, and zip
  if (isCompressed || file.size <= MOST_UNCOMPRESSED_BYTES) return file;
  return new Response(file.stream().pipeThrough(new CompressionStream("gzip"))).blob();
}

/** The `data` of a command. @param {Blob} file @returns {Promise<string>} */
export function dataOf(file, mayCompress = true) {
  if (!file.size) throw new Refusal("it is empty");
  if (file.size > MOST_BYTES) throw new Refusal("it is over the file limit of 32 MiB");
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    const refuse = () => reject(new Refusal("it cannot be read"));
    reader.onload = () => resolve(String(reader.result).split(",")[1]);
    reader.onerror = refuse;
    Promise.resolve(mayCompress ? compressed(file) : file).then((content) => reader.readAsDataURL(content), refuse);
  });
}

/** @param {string} text */
export const dataOfText = (text) => dataOf(new Blob([text]));

/** @param {{encoding: string}} chosen @param {import("./markup.js").Props} [props] */
export function encodingMenu(chosen, props) {
  const labels = Object.entries(ENCODINGS).map(([name, script]) => [name, `${script} (${name})`]);
  return choice("Its encoding", chosen, "encoding", Object.fromEntries(labels), props);
}

/**
 * Sends a task or a rule as it is. If it is not UTF-8, the person is asked what it is.
 * @param {Session} session @param {File} file @param {(fields: {data: string, encoding?: string}) => Promise<unknown>} send
 */
export async function sendFile(session, file, send) {
  try {
    const data = await dataOf(file, false);
    await send({ data }).catch(async (refusal) => {
      if (refusal.reason !== "not_utf8") throw refusal;
      const chosen = { encoding: LIKELIEST_ENCODING };
      const menu = encodingMenu(chosen);
      if (!(await ask(session, `${file.name} is not UTF-8. How is it written?`, "Read it", menu))) throw refusal;
      await send({ data, ...chosen });
    });
  } catch (error) {
    throw Refusal.about(`Cannot use ${file.name}`, error);
  }
}

/** @param {string} name @param {BlobPart} content */
export function saveFile(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Without a byte order mark, Excel misreads names that are not ASCII. @param {string} name @param {{csv: string}} table */
export const saveTable = (name, { csv }) => saveFile(name, csv.replace(/^\uFEFF?/, "\uFEFF"));
