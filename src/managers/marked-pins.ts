/**
 * Exact pins that can be found again in a lock. A lock copies a specifier to many places, such as a workspace's entry,
 * a catalog, an override, and each peer range that the override replaces. Each pin is marked with build metadata, which
 * managers ignore when they pick a version. All its copies can then be given their final text without resolving again.
 */
export class MarkedPins {
  readonly #finalTexts = new Map<string, string>();

  /** The pin to write in place of `final`. */
  mark(exact: string, final: string): string {
    const pin = `${exact.replace(/\+.*/, '')}+apm.${this.#finalTexts.size}`;
    this.#finalTexts.set(pin, final);
    return pin;
  }

  /** Replaces each pin in a lock, and the quotes around it, with its final text as a scalar of that lock's syntax. */
  relax(lock: string, asScalar: (text: string) => string): string {
    return lock.replace(/(?<=: )["']?([^\s"']+\+apm\.\d+)["']?/g, (written, pin: string) => {
      const final = this.#finalTexts.get(pin);
      return final === undefined ? written : asScalar(final);
    });
  }
}
