// A number for a round that the server has not heard of. tables/imports/blank_slips.py prints the same kind.

const LETTERS = "23456789ACDEFHJKMNPRTWXY";

export function newSlipNumber(table) {
  const drawn = Array.from(crypto.getRandomValues(new Uint32Array(8)), (n) => LETTERS[n % LETTERS.length]);
  return `${table.slice(0, 54)}-P${drawn.join("")}`;
}
