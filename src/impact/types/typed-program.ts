import { type Node, getTokenAtPosition, isImportTypeNode, isQualifiedName, isStringLiteral } from 'typescript/ast';
import { type Checker, type Diagnostic, type NodeHandle, type Program, TypeFlags, isRemoteNode } from 'typescript/sync';
import { remembered } from '../../host/collections.ts';
import { regionOf } from '../markup/component.ts';
import type { Mount } from '../mount/mount.ts';

/** The program for one tsconfig, before or after the upgrade, created on first use. File names are the compiler's. */
export class TypedProgram {
  readonly mount: Mount;
  readonly #make: () => Program;
  readonly #names = new Map<string, string>();
  #program: Program | undefined;

  constructor(mount: Mount, make: () => Program) {
    this.mount = mount;
    this.#make = make;
  }

  made(): this {
    if (this.#program) return this;
    this.#program = this.#make();
    for (const name of this.#program.getSourceFileNames()) this.#names.set(name.toLowerCase(), name);
    return this;
  }

  get program(): Program {
    return this.made().#program as Program;
  }

  get checker(): Checker {
    return this.program.getProject().checker;
  }

  get files(): string[] {
    return [...this.made().#names.values()];
  }

  /** A handle's path is in lower case on some file systems. */
  fileNamed(path: string): string {
    return remembered(this.made().#names, path.toLowerCase(), () => path);
  }

  /** The name of the fetched package that has a declaration. */
  packageOf({ path }: NodeHandle): string | undefined {
    return this.mount.packageAt(this.fileNamed(path))?.name;
  }

  /** Whether a declaration is the project's, and neither a package's nor the standard library's. */
  isOwn({ path }: NodeHandle): boolean {
    const file = this.fileNamed(path);
    return (
      file.startsWith(`${this.mount.layout.root}/`) && !file.includes('/node_modules/', this.mount.layout.root.length)
    );
  }

  errorsIn(files: string[]): readonly Diagnostic[] {
    const errors = files.length === 0 ? [] : this.program.getSemanticDiagnostics(files);
    return errors.filter(({ fileName, pos }) => regionOf(this.mount, fileName, pos) !== 'scaffolding');
  }

  tokenAt(file: string, position: number): Node | undefined {
    const source = this.program.getSourceFile(file);
    const token = source && getTokenAtPosition(source, position);
    // Tokens for punctuation and keywords are created by the API client, so the checker does not know them.
    return token && !isRemoteNode(token) ? token.parent : token;
  }

  /** For each position, whether its type is more specific than `any`. */
  areTyped(file: string, positions: number[]): boolean[] {
    const types = positions.length === 0 ? [] : this.checker.getTypeAtPosition(file, positions);
    return positions.map((position, index) => {
      const type = types[index];
      return (type !== undefined && (type.flags & TypeFlags.Any) === 0) || this.#namesType(file, position);
    });
  }

  /** A namespace of types has no type of its own, and neither has a module's specifier. */
  #namesType(file: string, position: number): boolean {
    const token = this.tokenAt(file, position);
    if (token && isImportTypeNode(token))
      return ((this.checker.getTypeFromTypeNode(token)?.flags ?? TypeFlags.Any) & TypeFlags.Any) === 0;
    const name =
      token?.parent && isQualifiedName(token.parent) ? token.parent.right : token && isStringLiteral(token) && token;
    return name ? (this.checker.getSymbolAtLocation(name)?.declarations.length ?? 0) > 0 : false;
  }
}
