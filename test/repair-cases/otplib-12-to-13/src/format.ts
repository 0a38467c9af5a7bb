export const inGroups = (secret: string) => secret.replace(/(.{4})(?=.)/g, '$1 ');
