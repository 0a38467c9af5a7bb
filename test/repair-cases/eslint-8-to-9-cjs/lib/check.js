const { Linter } = require('eslint');

const noAlert = {
  create: (context) => ({
    'CallExpression[callee.name="alert"]': (node) => context.report({ node, message: 'Use a dialog.' }),
  }),
};

function problemsOf(code) {
  const linter = new Linter();
  const messages = linter.verify(code, { parserOptions: { ecmaVersion: 2020 }, rules: { 'no-var': 'error' } });
  return messages.map((message) => message.ruleId);
}

function alertsOf(code) {
  const linter = new Linter();
  linter.defineRule('house-no-alert', noAlert);
  return linter.verify(code, { rules: { 'house-no-alert': 'error' } }).map((message) => message.message);
}

function usesDebugger(code) {
  return new Linter().verify(code, { rules: { 'no-debugger': 'error' } }).length > 0;
}

module.exports = { problemsOf, alertsOf, usesDebugger };
