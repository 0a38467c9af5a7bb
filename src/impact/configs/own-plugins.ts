import { posix } from 'node:path';
import { SignatureKind, SymbolFlags, TypeFlags } from 'typescript/sync';
import { resolveModule } from '../../modules/resolve.ts';
import { type Tool, listedTool } from '../../usage/tooling/tools.ts';
import { attempt, memberOf } from '../symbolic/observe/attempt.ts';
import { ownKeys } from '../symbolic/properties.ts';
import { UNKNOWN, isCallable, optionsOf, typeOf } from '../symbolic/values.ts';
import { typesOfPart } from './config-types.ts';
import type { ConfigUse, Entry } from './entries.ts';
import type { PackageText } from './package-text.ts';
import { type ConfigOutcome, type Pair, type Versions, isCompatible, mainOf, signAt } from './versions.ts';

/** Finds methods of plugins that return a string, where the tool no longer takes one. A plugin is the project's own, or a package. */
export function holdOwnPlugins(versions: Versions, pair: Pair, use: ConfigUse, entries: Entry[]): ConfigOutcome[] {
  const { workspace } = versions;
  const kind = listedTool(use.tool ?? '')?.ownPlugins;
  if (!kind || isCompatible(pair.before.root.version, pair.after.root.version)) return [];
  const config = workspace.pathOf(use.file);
  return entries.flatMap(({ path: steps, value, site, valueSite }) => {
    if (!steps.includes(kind.under) || typeof value !== 'string') return [];
    const isOwn = /^[.<]/.test(value);
    const specifier = isOwn ? `./${posix.normalize(value.replace(/^<\w+>\/?/, ''))}` : value;
    const found = resolveModule(workspace.mounts.after, config, specifier, 'require');
    if (found.kind !== 'file') return [];
    const plugin = isOwn ? versions.interpretOwn(found.path) : versions.interpret('after', found.path);
    if (!plugin) return [];
    const { machine: m, source } = plugin;
    return ownKeys(m, mainOf(plugin)).items.flatMap((name) => {
      const method = memberOf(m, mainOf(plugin), name);
      if (!isCallable(method) || method.closure?.scope.source !== source) return [];
      const { result } = attempt(m, () => m.budget.allot('project', () => m.call(method, UNKNOWN, [UNKNOWN, UNKNOWN])));
      if (!optionsOf(result).some((one) => typeOf(one) === 'string')) return [];
      const takes = (tool: PackageText): boolean | undefined => takesString(versions, tool, kind, name);
      if (!takes(pair.before) || takes(pair.after) !== false) return [];
      return signAt(
        isOwn
          ? { ...workspace.siteAt(source.path, method.closure.node.start ?? 0), via: 'config' }
          : (valueSite ?? site),
        // A package may return a string only on a path that is meant for older versions of the tool.
        isOwn || optionsOf(result).every((one) => typeOf(one) === 'string') ? 'breaking' : 'possible',
        { kind: 'setting-refused', name: `${name}()`, value: 'string' },
        `${isOwn ? 'This' : `${name}() of ${value}`} returns a string. Today's ${kind.type} of ${kind.from} allows that, and the new version's does not.`,
      );
    });
  });
}

/** Undefined where the tool's types do not describe the method. */
function takesString(
  { workspace }: Versions,
  tool: PackageText,
  { from, type }: NonNullable<Tool['ownPlugins']>,
  method: string,
): boolean | undefined {
  const types = typesOfPart(workspace, tool, from);
  const exported = types?.symbols.find(({ name }) => name === type);
  if (!types || !exported) return undefined;
  const { checker } = types;
  const symbol = exported.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
  const member = checker.getPropertyOfType(checker.getDeclaredTypeOfSymbol(symbol), method);
  const callee = member && checker.getTypeOfSymbol(member);
  const [signature] = callee ? checker.getSignaturesOfType(callee, SignatureKind.Call) : [];
  const result = signature && checker.getReturnTypeOfSignature(signature);
  const forms = result && (result.isUnionType() ? result.getTypes() : [result]);
  return forms?.some(({ flags }) => flags & (TypeFlags.StringLike | TypeFlags.Any | TypeFlags.Unknown));
}
