const { ESLint } = require('eslint');

async function tidy(code) {
  const eslint = new ESLint({ useEslintrc: false, fix: true, overrideConfig: { rules: { semi: 'error' } } });
  const [result] = await eslint.lintText(code);
  return result.output ?? code;
}

module.exports = { tidy };
