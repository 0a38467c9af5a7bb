import { Node, Project, SyntaxKind } from 'ts-morph';

function parse(code: string) {
  return new Project({ useInMemoryFileSystem: true }).createSourceFile('input.ts', code);
}

export function functionNames(code: string) {
  return parse(code).getFunctions().map((one) => one.getName());
}

export function countCalls(code: string) {
  return parse(code).getDescendantsOfKind(SyntaxKind.CallExpression).length;
}

export function countDocumented(code: string) {
  const statements = parse(code).getStatements();
  return statements.filter((node) => Node.isJSDocableNode(node) && node.getJsDocs().length > 0).length;
}

export function typeReferences(code: string) {
  const references = parse(code).getDescendants().filter(Node.isTypeReferenceNode);
  return references.map((node) => node.getText());
}

export function countClasses(code: string) {
  return parse(code).getStatements().filter(Node.isClassDeclaration).length;
}
