const ADVICE_FOR_A_SHELL = /Supply its rule table.*/;
const ADVICE_FOR_THE_PAGE = "Drop its .rule file here together with the pattern, or choose both under Load. A host can also drop it alone";

/** The daemon's message, with the page's own way to supply a missing rule, and no marks around commands. @param {string} message */
export const withPageAdvice = (message) => message.replace(ADVICE_FOR_A_SHELL, ADVICE_FOR_THE_PAGE).replace(/`(abandon|enlist|rematch|match)`/g, "$1");

/** Something that was not done, with the reason in words for the person who tried it. */
export class Refusal extends Error {
  /**
   * @param {string} code The protocol's, or `lost` if no answer came.
   * @param {string} message
   * @param {() => boolean} [isCurrent] Whether the reason still holds, if the page can tell.
   */
  constructor(code, message, isCurrent) {
    super(message);
    this.code = code;
    this.isCurrent = isCurrent;
  }
}
