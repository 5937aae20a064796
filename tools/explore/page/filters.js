// The filters that the page offers for each key: one level, and for numbers also all levels up to
// one or from one on. Only levels that some design has are offered.

/** @typedef {{text: string, filter: Filter}} FilterChoice */

/**
 * @param {number} key
 * @return {FilterChoice[]}
 */
function filterChoicesFor(key) {
  const levels = levelsAmong(sweep.designs, key);
  const values = sweep.levels[key];
  const inner = sweep.numeric[key] ? levels.slice(1, -1) : [];
  const last = values.length - 1;
  return [
    ...levels.map((level) => ({text: values[level], filter: {least: level, most: level}})),
    ...inner.map((most) => ({text: `≤ ${values[most]}`, filter: {least: 0, most}})),
    ...inner.map((least) => ({text: `≥ ${values[least]}`, filter: {least, most: last}})),
  ];
}

const FILTER_CHOICES = sweep.keys.map((_, key) => filterChoicesFor(key));

/**
 * The filter if its control can show it, and otherwise none.
 * @param {number} key
 * @param {Filter | null} wanted
 */
function offeredFilter(key, wanted) {
  const isOffered = FILTER_CHOICES[key].some(({filter}) => {
    return filter.least === wanted?.least && filter.most === wanted.most;
  });
  return isOffered ? wanted : null;
}
