import gt from 'semver/functions/gt.js';
import satisfies from 'semver/functions/satisfies.js';
import maxSatisfying from 'semver/ranges/max-satisfying.js';
import { LATEST } from '../../candidates/targets.ts';
import { acceptsPeer } from '../../inventory/peers.ts';
import { type Instance, isPeer, targetOf } from '../../managers/lock-graph.ts';
import { type Requirement, requirementsOf } from '../../managers/manifest.ts';
import { lookupError } from '../../registry/lookup.ts';
import type { Baseline } from '../baseline.ts';
import { type Choice, type Why, firstCause, labelOfChoice, plannedVersion, withChoices } from '../targets/choice.ts';
import { type Declared, declaredWhere, directChoice } from '../targets/direct.ts';
import { chooseTransitive, parentsOf, rangeOf } from '../targets/transitive.ts';
import { offerOf, smallestStepFirst, takenUnasked, versionInRanges } from '../targets/versions.ts';
import type { Conflict, Route } from './conflicts.ts';

const MAX_PASSES = 16;

/** A conflict, with the choice of the user's from which it follows. */
export interface Caused extends Conflict {
  cause: Choice | undefined;
}

/** A direct dependency of which no release accepts the planned peer, with the range that it asks for. */
export interface DeadEnd {
  workspace: string;
  holder: string;
  name: string;
  range: string;
  cause: Choice;
  /** The versions that would have worked, but that a hold forbids. */
  held: { name: string; to: string; why: string }[];
  /** Where the user selected the holder, another version of it that would do. */
  instead?: string;
}

/**
 * Finds every companion that some conflicts need, from published manifests alone.
 *
 * 1. A direct dependency whose peer range refuses a planned version takes the newest release of the lowest major that
 *    accepts all planned versions.
 * 2. A companion's own peers may need other dependencies to move, and packages may hold those back in turn. So rule 1
 *    is applied until nothing changes.
 * 3. A transitive holder moves inside its parents' ranges where it can. Otherwise the package above it moves, and so on.
 *    If it only needs a newer release of a declared package, that one moves.
 * 4. What the user selected never moves again, and what is held stays inside its hold.
 * 5. A package that nothing frees is a dead end. The search goes on for the others.
 */
export class RemedySearch {
  readonly deadEnds: DeadEnd[] = [];
  readonly #baseline: Baseline;
  readonly #given: Choice[];
  /** Peers that no workspace declares and the manager installed: where they are, and where they would go. */
  readonly #installedPeers = new Map<string, { from: string; to: string; cause?: Choice }>();
  #planned: Choice[];
  /** The conflict that is being worked on: the choice that caused it, and the holds that were in the way. */
  #attempt: Pick<DeadEnd, 'cause' | 'held' | 'instead'>;

  constructor(baseline: Baseline, choices: Choice[], cause: Choice) {
    this.#baseline = baseline;
    this.#given = choices;
    this.#planned = choices;
    for (const edge of baseline.inventory.direct.flatMap(({ instance }) => instance?.edges.filter(isPeer) ?? [])) {
      const from = targetOf(baseline.graph, edge)?.version;
      if (from && !baseline.rows.some(({ name }) => name === edge.name))
        this.#installedPeers.set(edge.name, { from, to: from });
    }
    this.#attempt = { cause, held: [] };
  }

  async companionsFor(conflicts: Caused[]): Promise<Choice[]> {
    await this.#settleDirect();
    for (const conflict of conflicts) for (const route of conflict.routes) await this.#free(conflict, route);
    await this.#settleDirect();
    return this.#planned.filter(
      (choice) =>
        choice.origin === 'companion' &&
        !this.#given.some((given) => labelOfChoice(given) === labelOfChoice(choice) && given.from === choice.from) &&
        !choice.declarations.some(({ workspace }) => this.#isDeadEnd(choice.name, workspace)),
    );
  }

  get #why(): Why {
    const requestedBy = labelOfChoice(this.#attempt.cause);
    return { origin: 'companion', requestedBy, reason: `its earlier version holds ${requestedBy} back` };
  }

  #isDeadEnd(name: string, workspace: string): boolean {
    return this.deadEnds.some((each) => each.holder === name && each.workspace === workspace);
  }

  async #settleDirect(): Promise<void> {
    const everyDeclared = declaredWhere(this.#baseline, () => true);
    for (let pass = 0, before: Choice[] | null = null; pass < MAX_PASSES && before !== this.#planned; pass++) {
      before = this.#planned;
      for (const declared of everyDeclared) {
        for (const workspace of new Set(declared.declarations.map((each) => each.workspace)))
          await this.#settle(declared, workspace);
      }
    }
  }

  async #settle(declared: Declared, workspace: string): Promise<void> {
    const { name, packageName, from } = declared;
    const version = this.#versionIn(workspace, name) ?? from;
    const peers =
      version === from ? this.#lockedPeers(declared) : (await this.#requirements(packageName, version)).filter(isPeer);
    for (const peer of peers) {
      const provided = this.#versionIn(workspace, peer.name);
      const locked = this.#versionIn(workspace, peer.name, []);
      if (provided === undefined || locked === undefined || acceptsPeer(peer.range, provided)) continue;
      const wasAlreadySo = version === from && !acceptsPeer(peer.range, locked);
      if (wasAlreadySo || this.#isDeadEnd(name, workspace)) continue;
      const mover = this.#planned.find((each) => each.name === (provided === locked ? name : peer.name));
      const cause = mover ? firstCause(this.#planned, mover) : this.#installedPeers.get(peer.name)?.cause;
      this.#attempt = { cause: cause ?? this.#attempt.cause, held: [] };
      const moved =
        (version !== from && (await this.#raiseProvider(peer, workspace, provided, name))) ||
        (await this.#moveDirect(name, workspace, (candidate) => this.#accepts(packageName, candidate, workspace)));
      if (!moved) this.deadEnds.push({ ...this.#attempt, workspace, holder: name, name: peer.name, range: peer.range });
      return;
    }
  }

  /**
   * The planners add what a chosen package needs. It is only followed here to find out which packages hold that back.
   */
  async #raiseProvider(peer: Requirement, workspace: string, provided: string, dependent: string): Promise<boolean> {
    const to = await this.#raisedVersion(peer, workspace, provided);
    if (to === undefined) return false;
    const [declared] = this.#declared(peer.name, workspace);
    if (!declared) {
      const from = this.#installedPeers.get(peer.name)?.from ?? provided;
      this.#installedPeers.set(peer.name, { from, to, cause: this.#attempt.cause });
      // A new list makes the search take another pass.
      this.#planned = [...this.#planned];
      return true;
    }
    // A default plan may not leave a range by itself, so there the user must accept it as a companion.
    const isDefault = this.#given.some(({ name, origin }) => name === dependent && origin === 'default');
    const why: Why = isDefault
      ? { ...this.#why, reason: `${dependent} needs it as a peer` }
      : { ...this.#why, origin: 'required' };
    this.#planned = withChoices(this.#planned, [directChoice(declared, to, why)]);
    return true;
  }

  /** No planner reads what a transitive package needs of a declared one, so that joins as a companion. */
  async #raiseFor(path: Instance[], peer: Pick<Requirement, 'name' | 'range'>, workspace: string): Promise<void> {
    const [declared] = this.#declared(peer.name, workspace);
    const provided = this.#versionIn(workspace, peer.name);
    if (!declared || provided !== declared.from || acceptsPeer(peer.range, provided)) return;
    const to = await this.#raisedVersion(peer, workspace, provided);
    const why = { ...this.#why, reason: `${path.at(-1)?.name} needs it as a peer` };
    if (to !== undefined) this.#planned = withChoices(this.#planned, [directChoice(declared, to, why)]);
  }

  async #raisedVersion(
    { name, range }: Pick<Requirement, 'name' | 'range'>,
    workspace: string,
    provided: string,
  ): Promise<string | undefined> {
    const [declared] = this.#declared(name, workspace);
    if (declared && this.#isSelected(declared)) return undefined;
    return this.#taken(declared ?? { name, packageName: name, from: provided, declarations: [] }, (offer) => {
      const to = versionInRanges(offer, provided, [range]);
      return to !== undefined && gt(to, provided) ? to : undefined;
    });
  }

  async #taken(start: Declared, find: Parameters<typeof takenUnasked>[3]): Promise<string | undefined> {
    const offer = await offerOf(this.#baseline.registry, start);
    const { to, held } = await takenUnasked(this.#baseline, start, offer, find);
    if (held) this.#attempt.held.push({ name: start.name, ...held });
    return to;
  }

  async #free({ name, range, cause }: Caused, { workspace, name: top, path }: Route): Promise<void> {
    if (!cause || this.#isDeadEnd(top, workspace)) return;
    const topVersion = this.#versionIn(workspace, top) ?? path[0]?.version ?? '';
    this.#attempt = { cause, held: [] };
    if (await this.#pathFits(path, topVersion, workspace))
      return path.length > 1 && topVersion === path[0]?.version
        ? this.#raiseFor(path, { name, range }, workspace)
        : undefined;
    for (let level = path.length - 1; level > 0; level--) {
      if (await this.#moveTransitive(path.slice(level), workspace)) return;
    }
    if (!(await this.#moveDirect(top, workspace, (candidate) => this.#pathFits(path, candidate, workspace))))
      this.deadEnds.push({ ...this.#attempt, workspace, holder: top, name, range });
  }

  async #moveDirect(name: string, workspace: string, fits: (version: string) => Promise<boolean>): Promise<boolean> {
    const [declared] = this.#declared(name, workspace);
    if (!declared) return false;
    const to = await this.#firstFitting(declared, fits, this.#versionIn(workspace, name));
    if (this.#isSelected(declared)) {
      this.#attempt.instead = to;
      return false;
    }
    if (to !== undefined) this.#planned = withChoices(this.#planned, [directChoice(declared, to, this.#why)]);
    return to !== undefined;
  }

  async #moveTransitive(path: Instance[], workspace: string): Promise<boolean> {
    const [top] = path;
    // A selection of a declared name would move the declaration instead.
    if (
      !top ||
      this.#baseline.rows.some((row) => row.name === top.name) ||
      this.#planned.some(({ name }) => name === top.name)
    )
      return false;
    const parents = (await parentsOf(this.#baseline, top.name)).filter(({ from }) => from === top.version);
    const fits = async (version: string): Promise<boolean> =>
      parents.every((edge) => satisfies(version, rangeOf(edge))) && this.#pathFits(path, version, workspace);
    const version =
      parents.length > 0
        ? await this.#firstFitting({ name: top.name, packageName: top.name, from: top.version, declarations: [] }, fits)
        : undefined;
    if (version === undefined) return false;
    const { choices } = await chooseTransitive(
      this.#baseline,
      top.name,
      parents,
      { kind: 'version', version },
      'wanted',
      this.#why,
    );
    this.#planned = withChoices(this.#planned, choices);
    return true;
  }

  #firstFitting(
    start: Declared,
    fits: (version: string) => Promise<boolean>,
    above: string = start.from,
  ): Promise<string | undefined> {
    return this.#taken(start, async (offer) => {
      const released = offer
        .newer()
        .map(({ version }) => version)
        .filter((version) => gt(version, above) && offer.allows(LATEST, version));
      for (const version of smallestStepFirst(released)) if (await fits(version)) return version;
      return undefined;
    });
  }

  /** Whether the first package of a path, at a version, leads only to packages that accept the planned versions. */
  async #pathFits([top, next, ...rest]: Instance[], version: string, workspace: string): Promise<boolean> {
    if (!top || top.source !== 'registry' || !(await this.#accepts(top.name, version, workspace))) return false;
    const edge = next && (await this.#requirements(top.name, version)).find(({ name }) => name === next.name);
    if (!next || !edge) return true;
    const kept =
      this.#planned.find(({ name, from }) => name === next.name && from === next.version)?.to ?? next.version;
    const resolved = satisfies(kept, rangeOf(edge))
      ? kept
      : maxSatisfying(Object.keys(await this.#manifests(next.name)), rangeOf(edge));
    return resolved !== null && this.#pathFits([next, ...rest], resolved, workspace);
  }

  /** A peer that moves must be accepted at its planned version. One that does not move yet may be raised to fit. */
  async #accepts(packageName: string, version: string, workspace: string): Promise<boolean> {
    for (const peer of (await this.#requirements(packageName, version)).filter(isPeer)) {
      const planned = this.#versionIn(workspace, peer.name);
      if (planned === undefined || acceptsPeer(peer.range, planned)) continue;
      const stays = planned === this.#versionIn(workspace, peer.name, []);
      if (!stays || (await this.#raisedVersion(peer, workspace, planned)) === undefined) return false;
    }
    return true;
  }

  /** With no choices, the version as it is locked. */
  #versionIn(workspace: string, name: string, choices: Choice[] = this.#planned): string | undefined {
    return (
      plannedVersion(this.#baseline, choices, workspace, name) ??
      plannedVersion(this.#baseline, choices, this.#baseline.root.path, name) ??
      choices.find((choice) => choice.name === name && choice.parents.length > 0)?.to ??
      this.#installedPeers.get(name)?.[choices.length > 0 ? 'to' : 'from']
    );
  }

  #declared(name: string, workspace: string): Declared[] {
    const own = declaredWhere(this.#baseline, (each) => each.name === name && each.workspace === workspace);
    return own.length > 0
      ? own
      : declaredWhere(this.#baseline, (each) => each.name === name && each.workspace === this.#baseline.root.path);
  }

  #isSelected({ declarations }: Declared): boolean {
    return this.#given.some(
      (choice) => choice.origin === 'selected' && choice.declarations.some((each) => declarations.includes(each)),
    );
  }

  #lockedPeers({ declarations }: Declared): Requirement[] {
    const instance = this.#baseline.inventory.direct.find(
      ({ declaration }) => declaration === declarations[0],
    )?.instance;
    const edges = this.#baseline.graph.instances.get(instance?.id ?? '')?.edges ?? [];
    return edges.flatMap((edge) => (isPeer(edge) && edge.range !== null ? [{ ...edge, range: edge.range }] : []));
  }

  async #requirements(packageName: string, version: string): Promise<Requirement[]> {
    return requirementsOf((await this.#manifests(packageName))[version] ?? {});
  }

  async #manifests(packageName: string): Promise<Record<string, Record<string, unknown>>> {
    const manifests = await this.#baseline.registry.manifests(packageName);
    if (!manifests.ok) throw lookupError(packageName, manifests);
    return manifests.value;
  }
}
