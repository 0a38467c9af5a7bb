export const withSuffix = (path, suffix) => path.replace(/(\.\w+)$/, `.${suffix}$1`);
