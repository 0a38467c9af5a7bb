export const summary = (problems) => (problems.length === 0 ? 'clean' : problems.length + ' to fix');
