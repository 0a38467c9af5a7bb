export function firstEvent(source, type) {
  return new Promise((resolve, reject) => {
    source.addEventListener(type, (event) => resolve(event.data));
    source.addEventListener('error', () => reject(new Error('The feed failed')));
  }).finally(() => source.close());
}
