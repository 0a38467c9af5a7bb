/** Memoizes a function of a part of the state. That is safe because parts are never changed in place. */
export function derived<Part extends object, Value>(compute: (part: Part) => Value): (part: Part) => Value {
  const values = new WeakMap<Part, Value>();
  return (part) => {
    if (!values.has(part)) values.set(part, compute(part));
    return values.get(part) as Value;
  };
}
