export const bundleName = (date) => `reports-${date.toISOString().slice(0, 10)}.zip`;
