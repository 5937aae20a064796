// What every lane of the timeline is, and the strokes that lanes share.

/**
 * @typedef {object} Lane
 * @property {string} label
 * @property {number} height In pixels.
 * @property {(pen: CanvasRenderingContext2D, width: number) => void} draw
 * @property {(start: number, end: number) => string} describe The cycles of one pixel.
 * @property {(start: number, end: number) => void} [choose] Likewise.
 * @property {number[]} [rows] Those whose bars it shows.
 * @property {boolean} [showsSums] Whether some of what it last drew is summarised.
 */

const LANE_FONT = "11px system-ui, sans-serif";
const CAPTION_PADDING_PIXELS = 3;
/** A narrower bar has no room for a word. */
const NARROWEST_CAPTION_PIXELS = 28;
/** A text that is cut shorter than this tells nothing. */
const FEWEST_CAPTION_LETTERS = 7;
const HATCH_SPACING_PIXELS = 7;

/** @typedef {{left: number, right: number, height: number}} Box */

/**
 * @param {number} start
 * @param {number} end
 * @param {number} width Of the lane.
 * @param {number} height
 * @return {Box}
 */
function boxOf(start, end, width, height) {
  return {left: view.pixelOf(start, width), right: view.pixelOf(end, width), height};
}

/**
 * Writes as much of a text as fits. An ellipsis shows where it was cut, so that the start of one
 * layer's name is not taken for another's.
 * @param {CanvasRenderingContext2D} pen
 * @param {Box} box
 * @param {string} text
 * @param {string} color
 */
function drawCaption(pen, box, text, color) {
  if (box.right - box.left < NARROWEST_CAPTION_PIXELS) return;
  const room = box.right - box.left - 2 * CAPTION_PADDING_PIXELS;
  pen.font = LANE_FONT;
  /** @param {number} length */
  const cut = (length) => `${text.slice(0, length)}…`;
  const tooLong = firstWhere(1, text.length, (length) => pen.measureText(cut(length)).width > room);
  const fits = pen.measureText(text).width <= room;
  if (!fits && tooLong <= FEWEST_CAPTION_LETTERS) return;
  pen.fillStyle = color;
  pen.textBaseline = "middle";
  pen.fillText(fits ? text : cut(tooLong - 1), box.left + CAPTION_PADDING_PIXELS, box.height / 2);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Box[]} boxes
 * @param {number} width Of the lane.
 */
function drawHatching(pen, boxes, width) {
  if (boxes.length === 0) return;
  pen.save();
  pen.beginPath();
  for (const box of boxes) pen.rect(box.left, 0, box.right - box.left, box.height);
  pen.clip();
  pen.beginPath();
  const {height} = boxes[0];
  for (let left = -height; left < width; left += HATCH_SPACING_PIXELS) {
    pen.moveTo(left, height);
    pen.lineTo(left + height, 0);
  }
  pen.strokeStyle = themeColor("panel");
  pen.stroke();
  pen.restore();
}

/**
 * "Cycles 1,200 to 1,350", or "Cycle 7".
 * @param {number} start
 * @param {number} end
 */
function stretchText(start, end) {
  const first = Math.floor(start);
  const last = Math.ceil(end);
  return last - first > 1 ? `Cycles ${figure(first)} to ${figure(last)}` : `Cycle ${figure(first)}`;
}
