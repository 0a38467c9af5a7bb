import low from 'lowlight';

export function isKnown(language) {
  return low.listLanguages().includes(language);
}
