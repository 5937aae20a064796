// Labels the timeline with whole cycles, written in full, so that no two labels are ever the same.

/** A digit of the axis's font is about so wide. */
const DIGIT_PIXELS = 7;
const TICK_GAP_PIXELS = 24;

/**
 * The least whole number that is 1, 2 or 5 times a power of ten, and no less than a given one.
 * @param {number} least
 */
function roundStep(least) {
  const power = 10 ** Math.max(0, Math.floor(Math.log10(least)));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

/** @param {number} width */
function drawTimeAxis(width) {
  const strip = byId("time-axis");
  const labelPixels = DIGIT_PIXELS * figure(Math.ceil(view.end)).length;
  const step = roundStep((labelPixels + TICK_GAP_PIXELS) * view.cycles / Math.max(1, width));
  strip.replaceChildren();
  for (let cycle = Math.ceil(view.start / step) * step; cycle < view.end; cycle += step) {
    const left = view.pixelOf(cycle, width);
    if (left + labelPixels <= width) add(strip, "span", figure(cycle)).style.left = `${left}px`;
  }
}
