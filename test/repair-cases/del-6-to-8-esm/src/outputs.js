export const outputsOf = (folder) => [`${folder}/*.html`, `${folder}/*.css`];
