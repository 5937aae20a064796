// A linear least-squares fit to sparse rows, which also says how unsure a combination of its
// coefficients is. The error is the larger of the textbook one and the sandwich estimate HC3
// (MacKinnon and White, 1985), which holds where some rows scatter more than others.

/**
 * @typedef {{columns: number[], weights: number[]}} SparseRow
 * @typedef {{value: number, error: number}} Estimate With its standard error.
 * @typedef {{freedom: number, estimate: (row: SparseRow) => Estimate | null}} Fit
 */

/** Added to the diagonal, so that the matrix has an inverse even if columns depend on others. */
const RIDGE = 1e-7;
/** Only the ridge bounds a combination whose variance, for a scatter of 1, is beyond this. */
const MOST_UNIT_VARIANCE = 1e4;
/** Keeps the residual of a row that the fit has to pass through from being divided by zero. */
const LEAST_SLACK = 1e-3;

/**
 * The sum of each row's outer product with itself, times its scale.
 * @param {SparseRow[]} rows
 * @param {number} size
 * @param {(row: number) => number} scaleOf
 */
function outerProducts(rows, size, scaleOf) {
  const matrix = Array.from({length: size}, () => new Float64Array(size));
  for (const [index, {columns, weights}] of rows.entries()) {
    const scale = scaleOf(index);
    for (let a = 0; a < columns.length; ++a) {
      const line = matrix[columns[a]];
      for (let b = 0; b < columns.length; ++b) line[columns[b]] += scale * weights[a] * weights[b];
    }
  }
  return matrix;
}

/**
 * Gauss-Jordan elimination in place. A positive definite matrix needs no pivoting.
 * @param {Float64Array[]} matrix
 */
function invert(matrix) {
  for (const [pivot, pivotLine] of matrix.entries()) {
    const divisor = pivotLine[pivot];
    pivotLine[pivot] = 1;
    for (let column = 0; column < matrix.length; ++column) pivotLine[column] /= divisor;
    for (const line of matrix) {
      if (line === pivotLine) continue;
      const factor = line[pivot];
      line[pivot] = 0;
      for (let column = 0; column < matrix.length; ++column) {
        line[column] -= factor * pivotLine[column];
      }
    }
  }
}

/**
 * @param {SparseRow} row
 * @param {ArrayLike<number>} vector
 */
function dot({columns, weights}, vector) {
  let total = 0;
  for (let at = 0; at < columns.length; ++at) total += weights[at] * vector[columns[at]];
  return total;
}

/**
 * The row, times the matrix, times the row.
 * @param {SparseRow} row
 * @param {Float64Array[]} matrix
 */
function quadraticForm(row, matrix) {
  let total = 0;
  for (let at = 0; at < row.columns.length; ++at) {
    total += row.weights[at] * dot(row, matrix[row.columns[at]]);
  }
  return total;
}

/**
 * @param {SparseRow[]} rows
 * @param {number[]} values One for each row.
 * @param {number} size The number of columns, which has to be less than that of rows.
 * @return {Fit} Its estimate is null for a combination that the rows do not determine.
 */
function fitLeastSquares(rows, values, size) {
  const inverse = outerProducts(rows, size, () => 1);
  for (const [index, line] of inverse.entries()) line[index] += RIDGE;
  invert(inverse);
  /** @param {SparseRow} row */
  const solve = (row) => {
    return {columns: [...inverse.keys()], weights: inverse.map((line) => dot(row, line))};
  };

  const moments = new Array(size).fill(0);
  for (const [index, {columns, weights}] of rows.entries()) {
    columns.forEach((column, at) => moments[column] += weights[at] * values[index]);
  }
  const coefficients = solve({columns: [...moments.keys()], weights: moments}).weights;
  const residuals = rows.map((row, index) => values[index] - dot(row, coefficients));
  const freedom = rows.length - size;
  const scatter = sum(residuals.map((residual) => residual ** 2)) / freedom;
  const sandwichFilling = outerProducts(rows, size, (index) => {
    const slack = Math.max(LEAST_SLACK, 1 - quadraticForm(rows[index], inverse));
    return (residuals[index] / slack) ** 2;
  });

  /** @param {SparseRow} combination */
  function estimate(combination) {
    const unitVariance = quadraticForm(combination, inverse);
    if (unitVariance > MOST_UNIT_VARIANCE) return null;
    const robustVariance = quadraticForm(solve(combination), sandwichFilling);
    const variance = Math.max(scatter * unitVariance, robustVariance);
    return {value: dot(combination, coefficients), error: Math.sqrt(variance)};
  }
  return {freedom, estimate};
}
