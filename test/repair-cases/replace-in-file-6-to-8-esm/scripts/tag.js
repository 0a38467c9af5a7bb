export const versionOf = (tag) => tag.replace(/^v/, '');
