import type { Node } from '@babel/types';
import { type Path, closest } from './tree.ts';

/** A name can stand for a value, a type and a namespace at once, and each shadows only its own kind. These are bits. */
export const VALUE = 1;
export const TYPE = 2;
export const NAMESPACE = 4;
export const ANY = VALUE | TYPE | NAMESPACE;
const NOTHING = 0;

/** Fields that hold a label or a member's name, and never refer to a binding. */
const NAMING_FIELDS = new Set(['id', 'label', 'imported', 'exported', 'meta', 'name', 'qualifier', 'parameterName']);

/** What the identifier looks up, or 0 where it refers to nothing. Identifiers that declare a name are not asked about. */
export function meaningOf(path: Path, name: string): number {
  const { key } = path;
  const parent = path.parent?.node;
  if (!parent) return NOTHING;
  if (path.node.type === 'JSXIdentifier') return isComponentName(path, name) ? VALUE : NOTHING;
  switch (parent.type) {
    case 'TSQualifiedName':
      return key === 'left' ? qualifierMeaning(path) : NOTHING;
    case 'TSTypeReference':
    case 'TSExpressionWithTypeArguments':
      return TYPE;
    case 'ExportSpecifier':
      return key === 'local' && !hasSource(path.parent?.parent?.node) ? ANY : NOTHING;
    case 'QualifiedTypeIdentifier':
      return key === 'qualification' ? ANY : NOTHING;
    case 'ExportDefaultDeclaration':
    case 'TSExportAssignment':
    case 'TSImportEqualsDeclaration':
    case 'GenericTypeAnnotation':
    case 'InterfaceExtends':
    case 'ClassImplements':
      return ANY;
    case 'AssignmentExpression':
      return key === 'left' && parent.operator === '=' ? NOTHING : VALUE;
    default:
      if (key === 'key' || key === 'property') return 'computed' in parent && parent.computed ? VALUE : NOTHING;
      return NAMING_FIELDS.has(key) ? NOTHING : VALUE;
  }
}

function hasSource(statement: Node | undefined): boolean {
  return statement?.type === 'ExportNamedDeclaration' && Boolean(statement.source);
}

/** The `a` of `a.b.c` in a type. */
function qualifierMeaning(path: Path): number {
  const whole = closest(path, ({ parent }) => parent?.node.type !== 'TSQualifiedName');
  if (whole?.key === 'qualifier') return NOTHING;
  return whole?.key === 'exprName' ? VALUE : NAMESPACE;
}

/** `<Button>` and the `ui` of `<ui.button>`, but not `<button>`, an attribute or a closing tag. */
function isComponentName(path: Path, name: string): boolean {
  const tag = closest(path, ({ key }) => key !== 'object');
  return tag?.parent?.node.type === 'JSXOpeningElement' && (tag !== path || !/^[a-z]/.test(name));
}
