/** From the mildest terms to the strictest. Whatever is not listed may forbid anything. */
const FAMILIES = [
  /^(?:MIT|ISC|0BSD|BSD|Apache|Unlicense$|CC0|CC-BY-\d|Zlib|BlueOak|BSL-1\.0|Python|PSF|WTFPL|Artistic-2|X11|UPL|OFL|Public.Domain)/i,
  /^(?:LGPL|MPL|EPL|CDDL|CC-BY-SA)/i,
  /^(?:GPL|EUPL|OSL)/i,
  /^AGPL/i,
];

/** Whether the new terms ask more than today's. Each is an SPDX expression, or null where none is declared. */
export function isStricter(today: string | null, next: string | null): boolean {
  if (today === next) return false;
  const rank = rankOf(next);
  return rank > rankOf(today) || (rank === FAMILIES.length && today !== null);
}

/** Whether they ask for little more than credit. */
export function isPermissive(licence: string): boolean {
  return rankOf(licence) === 0;
}

/** The user may pick the mildest alternative, and must meet every part of it. */
function rankOf(expression: string | null): number {
  const inner = /\(([^()]*)\)/.exec(expression ?? '');
  if (expression && inner) return rankOf(expression.replace(inner[0], `#${rankOf(inner[1] ?? '')}`));
  const ofName = (name: string): number => {
    // A rider that forbids selling, on any licence.
    if (/commons.clause/i.test(name)) return FAMILIES.length;
    const index = name.startsWith('#') ? Number(name.slice(1)) : FAMILIES.findIndex((family) => family.test(name));
    return index >= 0 ? index : FAMILIES.length;
  };
  const choices = (expression ?? '').split(/\s+OR\s+/i).map((choice) =>
    choice
      .trim()
      .split(/\s+AND\s+/i)
      .map(ofName),
  );
  return Math.min(...choices.map((parts) => Math.max(...parts)));
}
