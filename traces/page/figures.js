// Arithmetic on figures, and how they are written. The formats are made once, since making one
// takes far longer than using it.

const WHOLE_FORMAT = new Intl.NumberFormat("en-US", {maximumFractionDigits: 0});
const SMALL_FORMAT = new Intl.NumberFormat("en-US", {maximumSignificantDigits: 3});
const COMPACT_FORMAT =
    new Intl.NumberFormat("en-US", {notation: "compact", maximumSignificantDigits: 4});

/** @param {number[]} values */
function sum(values) {
  return values.reduce((total, value) => total + value, 0);
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
function clamp(value, least, most) {
  return Math.max(least, Math.min(value, most));
}

/**
 * "12,345", or three digits of what is smaller: "0.0123".
 * @param {number} value
 */
function figure(value) {
  return (Math.abs(value) >= 100 ? WHOLE_FORMAT : SMALL_FORMAT).format(value);
}

/**
 * "12.35K".
 * @param {number} value
 */
function compact(value) {
  return COMPACT_FORMAT.format(value);
}

/**
 * "12.3%".
 * @param {number} share From 0 to 1.
 */
function percent(share) {
  return `${(100 * share).toFixed(1)}%`;
}

/**
 * "1.5 MiB".
 * @param {number} bytes
 */
function byteSize(bytes) {
  const units = ["bytes", "KiB", "MiB", "GiB", "TiB"];
  const power = clamp(Math.floor(Math.log2(bytes) / 10), 0, units.length - 1);
  return `${figure(bytes / 1024 ** power)} ${units[power]}`;
}

/**
 * "1 tile", "4 tiles".
 * @param {number} count
 * @param {string} noun One whose plural adds an s.
 */
function counted(count, noun) {
  return `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;
}
