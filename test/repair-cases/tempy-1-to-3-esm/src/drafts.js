import tempy from 'tempy';

export function previewPath() {
  return tempy.file({ extension: 'png' });
}

export function saveDraft(text) {
  return tempy.write(text, { extension: 'md' });
}
