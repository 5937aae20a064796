// The ranges and ticks of the scatter chart. Chart.js alone would leave a logarithmic axis that
// spans little without a tick.

/** The share of the points' span that stays free at each end. */
const AXIS_MARGIN = 0.05;
/** Around points that all have one value, as a share of it. */
const LONE_VALUE_MARGIN = 0.1;
/** As many labels as fit the narrowest chart. */
const MOST_TICKS = 8;
/** An axis whose ends are nearer than this ratio is almost linear, and gets even ticks. */
const LEAST_LOGARITHMIC_SPAN = 5;
/** Enough digits to tell ticks apart at the deepest zoom. */
const TICK_FORMAT =
    new Intl.NumberFormat("en-US", {notation: "compact", maximumSignificantDigits: 9});

/** @param {number} value */
function tickLabel(value) {
  return TICK_FORMAT.format(value);
}

/**
 * @param {number[]} values At least one.
 * @param {boolean} isLogarithmic
 */
function rangeAround(values, isLogarithmic) {
  const least = values.reduce((a, b) => Math.min(a, b));
  const most = values.reduce((a, b) => Math.max(a, b));
  if (least === most) {
    const margin = LONE_VALUE_MARGIN * (least || 1);
    return [least - margin, most + margin];
  }
  if (isLogarithmic) {
    const factor = (most / least) ** AXIS_MARGIN;
    return [least / factor, most * factor];
  }
  const margin = AXIS_MARGIN * (most - least);
  return [least - margin, most + margin];
}

/**
 * The multiples of a step of 1, 2, 2.5 or 5 times a power of ten.
 * @param {number} min
 * @param {number} max
 */
function evenTicks(min, max) {
  const leastStep = (max - min) / MOST_TICKS;
  const decade = 10 ** Math.floor(Math.log10(leastStep));
  const step = decade * ([1, 2, 2.5, 5].find((digit) => digit * decade >= leastStep) ?? 10);
  const first = Math.ceil(Math.max(0, min) / step);
  const length = Math.floor(max / step) - first + 1;
  return Array.from({length}, (_, tick) => (first + tick) * step);
}

/**
 * The densest of a few round series that fits.
 * @param {number} min
 * @param {number} max
 */
function logarithmicTicks(min, max) {
  if (max / min < LEAST_LOGARITHMIC_SPAN) return evenTicks(min, max);
  /** @type {number[]} */
  let ticks = [];
  for (const digits of [[1, 2, 3, 5, 7], [1, 2, 5], [1, 3], [1]]) {
    ticks = [];
    for (let power = Math.floor(Math.log10(min)); power <= Math.log10(max); ++power) {
      ticks.push(...digits.map((digit) => digit * 10 ** power));
    }
    ticks = ticks.filter((tick) => tick >= min && tick <= max);
    if (ticks.length <= MOST_TICKS) break;
  }
  return ticks;
}

/**
 * The options of a scale. One that has to show a zero is linear.
 * @param {Metric} metric
 * @param {number[]} values In the metric's shown unit.
 * @param {boolean} wantsLogarithmic
 * @param {number[] | null} zoomedRange
 */
function scatterAxis(metric, values, wantsLogarithmic, zoomedRange) {
  if (values.length === 0) return {display: false};
  const isLogarithmic = wantsLogarithmic && [...values, ...zoomedRange ?? []].every((x) => x > 0);
  const [min, max] = zoomedRange ?? rangeAround(values, isLogarithmic);
  const ticks = isLogarithmic ? logarithmicTicks(min, max) : evenTicks(min, max);
  const direction = metric.more_is_better ? "more is better" : "less is better";
  return axis(`${titleOf(metric)}, ${direction}`, {
    type: isLogarithmic ? "logarithmic" : "linear",
    min,
    max,
    ticks: {callback: tickLabel, maxRotation: 0, autoSkip: false},
    afterBuildTicks: (/** @type {{ticks: object[]}} */ scale) => {
      scale.ticks = ticks.map((value) => ({value}));
    },
  });
}
