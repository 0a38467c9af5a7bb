import Fraction from 'fraction.js';

export function wholeCups(amount) {
  const cups = new Fraction(amount);
  return Math.floor(cups.n / cups.d);
}

export function toRecord(amount) {
  const { n, d } = new Fraction(amount);
  return JSON.stringify({ top: n, bottom: d });
}

export function percentOf(part) {
  const share = new Fraction(part);
  return (share.s * share.n * 100) / share.d;
}

export function scale(amount, servings) {
  return new Fraction(amount).mul(servings).div(4).toFraction(true);
}
