// The light and the dark theme. A page follows the system until its reader uses the switch.

/** Colours for series of data, which read on both themes. */
const PALETTE = [
  "#3b7dd0",
  "#e08a1e",
  "#2e9e6b",
  "#d1544a",
  "#916dc2",
  "#3aa5b8",
  "#a07c58",
  "#98a2ad",
];

/** @type {(() => void)[]} */
const themeListeners = [];

/** @type {Map<string, string>} */
const themeColors = new Map();

/**
 * The present value of a variable of page.css, for a canvas.
 * @param {string} name Such as "text", "muted", "line", "accent" or "mark".
 */
function themeColor(name) {
  let color = themeColors.get(name);
  if (color === undefined) {
    color = getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
    themeColors.set(name, color);
  }
  return color;
}

/** @param {() => void} redraw Is called after each change of the theme. */
function onThemeChange(redraw) {
  themeListeners.push(redraw);
}

/** @param {boolean} isDark */
function setTheme(isDark) {
  document.documentElement.dataset.theme = isDark ? "dark" : "light";
  byId("theme").textContent = isDark ? "Light theme" : "Dark theme";
  themeColors.clear();
  for (const redraw of themeListeners) redraw();
}

function startTheme() {
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  prefersDark.onchange = () => setTheme(prefersDark.matches);
  byId("theme").onclick = () => {
    prefersDark.onchange = null;
    setTheme(document.documentElement.dataset.theme !== "dark");
  };
  setTheme(prefersDark.matches);
}

startTheme();
