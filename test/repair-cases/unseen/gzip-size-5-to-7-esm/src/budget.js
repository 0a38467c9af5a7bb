export function overBudget(sizes, limit) {
  return sizes.filter(({ bytes }) => bytes > limit).map(({ path }) => path);
}
