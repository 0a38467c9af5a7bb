import type { Node } from '@babel/types';
import { constructorOf, isClass } from './calls.ts';
import { namesIn } from './declarations.ts';
import type { ModuleHost } from './modules.ts';
import type { Source } from './scope.ts';
import type { Closure } from './values.ts';

export interface Parameter {
  name: string;
  isAnnotated: boolean;
  /** The target whose type it is annotated with. */
  target: string | undefined;
}

export function parametersOf(host: ModuleHost, { node, scope }: Closure): Parameter[] {
  const written = (isClass(node) ? constructorOf(node) : node)?.params ?? [];
  return written
    .map((parameter) => (parameter.type === 'TSParameterProperty' ? parameter.parameter : parameter))
    .filter((parameter) => parameter.type !== 'Identifier' || parameter.name !== 'this')
    .map((parameter) => {
      const annotation = 'typeAnnotation' in parameter ? parameter.typeAnnotation : undefined;
      const type = annotation?.type === 'TSTypeAnnotation' ? annotation.typeAnnotation : undefined;
      return {
        name: parameter.type === 'Identifier' ? (namesIn(parameter)[0] ?? '') : '',
        isAnnotated: type !== undefined && type.type !== 'TSAnyKeyword',
        target: type?.type === 'TSTypeReference' ? targetOfType(host, scope.source, type.typeName) : undefined,
      };
    });
}

function targetOfType(host: ModuleHost, source: Source, name: Node): string | undefined {
  if (name.type === 'TSQualifiedName') return targetOfType(host, source, name.left);
  const statement = source.program.body.find(
    (node) =>
      node.type === 'ImportDeclaration' && node.specifiers.some(({ local }) => namesIn(name).includes(local.name)),
  );
  return statement?.type === 'ImportDeclaration' ? host.targetOf(source, statement.source.value) : undefined;
}
