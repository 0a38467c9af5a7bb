export const languageOf = (fence) => fence.replace(/^\W+/, '').split(' ')[0] || 'plaintext';
