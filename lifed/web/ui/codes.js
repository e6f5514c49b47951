// QR codes, as drawings that stay sharp on paper.

const SVG = "http://www.w3.org/2000/svg";
const MARGIN = 4; // light squares around a code, which a camera needs

/** @param {string[]} grid `X` is dark. */
export function makeCode(grid) {
  const [code, path] = [document.createElementNS(SVG, "svg"), document.createElementNS(SVG, "path")];
  const runs = grid.flatMap((line, row) => [...line.matchAll(/X+/g)].map((run) => `M${run.index} ${row}h${run[0].length}v1H${run.index}z`));
  const side = grid.length + 2 * MARGIN;
  path.setAttribute("d", runs.join(""));
  code.setAttribute("viewBox", `${-MARGIN} ${-MARGIN} ${side} ${side}`);
  code.setAttribute("role", "img");
  code.setAttribute("aria-label", "The link as a QR code");
  code.classList.add("code");
  code.append(path);
  return code;
}
