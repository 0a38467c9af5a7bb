/** Orders text by code point, whatever the locale. */
export function compareText(left: string, right: string): number {
  let index = 0;
  while (index < left.length && left.charCodeAt(index) === right.charCodeAt(index)) index++;
  return (left.codePointAt(index) ?? -1) - (right.codePointAt(index) ?? -1);
}

/** A sorted copy: by the first key, then by the next. */
export function sortedBy<T>(items: Iterable<T>, ...keys: ((item: T) => string | number)[]): T[] {
  const keyed = Array.from(items, (item) => ({ item, values: keys.map((key) => key(item)) }));
  keyed.sort(({ values: left }, { values: right }) => {
    let order = 0;
    for (let index = 0; !order && index < left.length; index++) {
      const a = left[index];
      const b = right[index];
      order = typeof a === 'number' && typeof b === 'number' ? a - b : compareText(String(a), String(b));
    }
    return order || 0;
  });
  return keyed.map(({ item }) => item);
}

export function sortedUnique(texts: Iterable<string>): string[] {
  return [...new Set(texts)].sort(compareText);
}

/** The first item of each key, in their order. */
export function uniqueBy<T>(items: Iterable<T>, keyOf: (item: T) => string): T[] {
  return [...groupBy(items, keyOf).values()].map(([first]) => first);
}

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, [T, ...T[]]> {
  const groups = new Map<K, [T, ...T[]]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** The map's value for the key, made and kept on first use. */
export function remembered<K, V>(
  map: Pick<Map<K, V>, 'get' | 'has'> & { set(key: K, value: V): unknown },
  key: K,
  make: () => V,
): V {
  const known = map.get(key);
  if (known !== undefined || map.has(key)) return known as V;
  const made = make();
  map.set(key, made);
  return made;
}

/** A function of one object that works its result out once. The object must not change afterwards. */
export function oncePer<K extends object, V>(make: (key: K) => V): (key: K) => V {
  const known = new WeakMap<K, V>();
  return (key) => remembered(known, key, () => make(key));
}
