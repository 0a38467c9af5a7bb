import {
  type Node,
  isCallExpression,
  isElementAccessExpression,
  isExpressionWithTypeArguments,
  isJsxOpeningElement,
  isJsxSelfClosingElement,
  isNewExpression,
  isPropertyAccessExpression,
  isTaggedTemplateExpression,
} from 'typescript/ast';

/** Whether JavaScript throws where this name, or the member that it ends, is undefined. */
export function isNeeded(name: Node): boolean {
  const value = isPropertyAccessExpression(name.parent) && name.parent.name === name ? name.parent : name;
  const { parent } = value;
  if (isPropertyAccessExpression(parent) || isElementAccessExpression(parent) || isCallExpression(parent))
    return parent.expression === value && !parent.questionDotToken;
  if (isNewExpression(parent) || isExpressionWithTypeArguments(parent)) return parent.expression === value;
  return isTaggedTemplateExpression(parent) || isJsxOpeningElement(parent) || isJsxSelfClosingElement(parent);
}
