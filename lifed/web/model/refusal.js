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
