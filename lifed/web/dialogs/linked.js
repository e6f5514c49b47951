// Links that have a pattern in their fragment: making one, and opening one in a new game.

import { Refusal } from "../model/refusal.js";
import { exactly } from "../model/words.js";
import { makeKey, roleOfToken } from "../net/credentials.js";
import { copyText } from "../ui/clipboard.js";
import { dataOfText } from "../ui/transfer.js";
import { chosenAmong } from "./opening.js";

/** @import {Session} from "../net/session.js" */

const LONGEST_LINK = 60_000; // characters; every browser takes that

/** It has no token, so it lets nobody in. @param {Session} session */
async function patternLink(session) {
  const { text } = await session.request("export", { format: "rle" });
  // A chat program would leave the last "!" out of the link.
  const escaped = encodeURIComponent(text.trim()).replaceAll("%24", "$").replaceAll("!", "%21");
  const link = `${location.origin}/#pattern=${escaped}`;
  if (link.length <= LONGEST_LINK) return link;
  throw new Refusal(`A link has at most ${exactly(LONGEST_LINK)} characters, so save this pattern as a file.`);
}

/** @param {Session} session */
export const copyPatternLink = (session) => copyText(session, patternLink(session), "a link to this pattern");

/** It is read first, so that a broken link leaves no empty game behind. @param {Session} session */
export async function openLinked(session) {
  const { model, visitor } = session;
  const text = visitor.linked;
  visitor.linked = "";
  if (!text || !model.hello) return;
  if (roleOfToken(model.hello) === "viewer") throw new Refusal("A viewer cannot start a game for the link's pattern.");
  const data = await dataOfText(text);
  const found = await session.query("inspect", { data }).catch((refusal) => {
    if (refusal.code !== "too_big") throw Refusal.about("Cannot open the link's pattern", refusal);
  });
  const source = await chosenAmong(session, { data }, found?.patterns);
  /** @param {Session} own */
  async function onJoin(own) {
    await own.request("new", { edge: "unbounded" }); // so that it has no walls but those that it names
    await own.request("load", { ...source, grow: true });
  }
  session.visit(`pattern-${makeKey().slice(0, 10)}`, { isAsked: true, replaces: true, onJoin });
}
