// Draws any number of stretches of time into a lane, exactly.
//
// Each column of pixels is a stack of colours, and a colour's height is the share of the column's
// time that it covers. So a long command is a full bar, many short ones are a mixture, and nothing
// is widened or dropped to be seen.

/** A share too small to tint a pixel, such as what rounding leaves. */
const INVISIBLE_SHARE = 1e-4;

/**
 * Fills a column for each pixel. Neighbours that are alike are one rectangle, which is much faster.
 * @param {CanvasRenderingContext2D} pen
 * @param {Float64Array} floors
 * @param {Float64Array} heights
 */
function fillColumns(pen, floors, heights) {
  let left = 0;
  for (let right = 1; right <= heights.length; ++right) {
    if (heights[right] === heights[left] && floors[right] === floors[left]) continue;
    if (heights[left] > 0) pen.fillRect(left, floors[left], right - left, -heights[left]);
    left = right;
  }
}

class Coverage {
  /** @param {number} width In pixels. */
  constructor(width) {
    this.width = Math.ceil(width);
    this.exactWidth = width;
    /** @type {Float64Array[]} For each colour, how its share changes from column to column. */
    this.steps = [];
  }

  /**
   * @param {number} color A place in the colours that draw() gets.
   * @param {number} start A cycle.
   * @param {number} end
   * @param {number} share Of the lane's height.
   */
  add(color, start, end, share) {
    this.steps[color] ??= new Float64Array(this.width + 2);
    this.addStep(this.steps[color], start, share);
    this.addStep(this.steps[color], end, -share);
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {number} height
   * @param {string[]} colors From the bottom of the stack up.
   */
  draw(pen, height, colors) {
    const floors = new Float64Array(this.width).fill(height);
    this.steps.forEach((steps, color) => {
      const heights = new Float64Array(this.width);
      let share = 0;
      for (let column = 0; column < this.width; ++column) {
        share += steps[column];
        heights[column] = share < INVISIBLE_SHARE ? 0 : share * height;
      }
      pen.fillStyle = colors[color];
      fillColumns(pen, floors, heights);
      for (let column = 0; column < this.width; ++column) floors[column] -= heights[column];
    });
  }

  /**
   * A step within a column counts there in part, and from the next column on in full.
   * @private
   * @param {Float64Array} steps
   * @param {number} cycle
   * @param {number} rise
   */
  addStep(steps, cycle, rise) {
    const pixel = view.pixelOf(cycle, this.exactWidth);
    const column = Math.floor(pixel);
    steps[column] += rise * (column + 1 - pixel);
    steps[column + 1] += rise * (pixel - column);
  }
}
