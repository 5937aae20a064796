// How the reports use Chart.js. A colour that is given as a function, such as
// `() => themeColor("accent")`, follows the theme.

/** A logarithmic axis with fewer ticks than this has room to label them all. */
const FEW_LOGARITHMIC_TICKS = 16;

/**
 * Whether a value is 1, 2 or 5 times a power of ten.
 * @param {number} value
 */
function isRound(value) {
  return [1, 2, 5].includes(Number(value.toExponential(5).split("e")[0]));
}

/**
 * @param {number} value
 * @param {number} index
 * @param {unknown[]} ticks
 */
function logarithmicLabel(value, index, ticks) {
  const isEnd = index === 0 || index === ticks.length - 1;
  const hasRoom = ticks.length < FEW_LOGARITHMIC_TICKS && !isEnd;
  return isRound(value) || hasRoom ? compact(value) : "";
}

/**
 * The options of a scale of numbers.
 * @param {string} title
 * @param {Record<string, unknown>} extra Further options, such as `type: "logarithmic"`.
 */
function axis(title, extra = {}) {
  const callback = extra.type === "logarithmic" ? logarithmicLabel : compact;
  return {
    type: "linear",
    title: {display: true, text: title},
    ticks: {callback, maxRotation: 0},
    ...extra,
  };
}

function startCharts() {
  Chart.defaults.animation = false;
  Chart.defaults.maintainAspectRatio = false;
  Chart.defaults.font.family = "system-ui, sans-serif";
  Chart.defaults.plugins.legend.labels.boxWidth = 12;
  Chart.defaults.color = () => themeColor("muted");
  Chart.defaults.scale.grid.color = () => themeColor("line");
  Chart.defaults.scale.grid.borderColor = () => themeColor("line");
  onThemeChange(() => {
    for (const chart of Object.values(Chart.instances)) chart.update();
  });
}

startCharts();
