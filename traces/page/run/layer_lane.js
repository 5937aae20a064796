// The lane that names the layer which the critical path is in at each moment.

const LAYER_LANE_PIXELS = 20;

/** @typedef {{layer: number, start: number, end: number}} LayerStretch */

/**
 * Links of no layer, such as the command processor's, do not part a stretch of one layer. Where a
 * summary holds several layers, there is no stretch.
 */
function findLayerStretches() {
  /** @type {LayerStretch[]} */
  const stretches = [];
  let isOpen = false;
  for (let link = rowStarts[CHAIN_ROW]; link < rowStarts[CHAIN_ROW + 1]; ++link) {
    const layer = bars.layer[link];
    const last = stretches.at(-1);
    if (layer < 0 && !isSum(link)) continue;
    if (isSum(link) && !isOnlyLayerOfInterval(link)) {
      isOpen = false;
    } else if (isOpen && last?.layer === layer) {
      last.end = bars.end[link];
    } else {
      stretches.push({layer, start: bars.start[link], end: bars.end[link]});
      isOpen = true;
    }
  }
  return stretches;
}

/** @param {number} link A sum. */
function isOnlyLayerOfInterval(link) {
  const together = listBars([CHAIN_ROW], bars.start[link], bars.end[link]);
  return together.every(
      (other) => bars.layer[other] >= 0 && bars.layer[other] === bars.layer[link]);
}

/** @implements {Lane} */
class LayerLane {
  label = "";
  height = LAYER_LANE_PIXELS;
  stretches = findLayerStretches();

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {number} width
   */
  draw(pen, width) {
    for (const {layer, start, end} of this.within(view.start, view.end)) {
      const box = boxOf(start, end, width, this.height);
      const isMarked = choice.layerNumbers.has(layer);
      const shade = layer % 2 === 0 ? "line" : "chosen";
      pen.fillStyle = themeColor(isMarked ? "accent" : shade);
      pen.fillRect(box.left, 0, box.right - box.left, this.height);
      drawCaption(pen, box, run.layers[layer].name, themeColor(isMarked ? "panel" : "text"));
    }
  }

  /**
   * @param {number} start
   * @param {number} end
   */
  describe(start, end) {
    const layers = layersText(listBars([CHAIN_ROW], start, end));
    return `${stretchText(start, end)}\n${layers || "No single layer"}`;
  }

  /**
   * @param {number} start
   * @param {number} end
   */
  choose(start, end) {
    const [stretch] = this.within(start, end);
    if (stretch) chooseLayers(singleLayers[stretch.layer]);
  }

  /**
   * @private
   * @param {number} start
   * @param {number} end
   */
  within(start, end) {
    return this.stretches.filter((stretch) => stretch.end > start && stretch.start < end);
  }
}
