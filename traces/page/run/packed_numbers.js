// Reads the columns of integers that traces/packed_numbers.h writes, whose header has the format.

const PACKED_BASE = 32;
const PACKED_FIRST_DIGIT = "?".charCodeAt(0);

/** @param {string} text */
function unpack(text) {
  const numbers = new Float64Array(text.length);
  let count = 0;
  let bits = 0;
  let weight = 1;
  for (let place = 0; place < text.length; ++place) {
    const digit = text.charCodeAt(place) - PACKED_FIRST_DIGIT;
    // Cycles can pass 32 bits, where JavaScript's shifts end.
    bits += (digit % PACKED_BASE) * weight;
    weight *= PACKED_BASE;
    if (digit < PACKED_BASE) continue;
    numbers[count++] = bits % 2 === 0 ? bits / 2 : -(bits + 1) / 2;
    bits = 0;
    weight = 1;
  }
  return numbers.subarray(0, count);
}

/** @param {string} text Has each number as its difference from the one before. */
function unpackDifferences(text) {
  const numbers = unpack(text);
  for (let index = 1; index < numbers.length; ++index) numbers[index] += numbers[index - 1];
  return numbers;
}
