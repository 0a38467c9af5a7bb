const Terser = require('terser');

async function inlineScript(source) {
  const result = Terser.minify(source);
  return `<script>${result.code.trim()}</script>`;
}

function savedBytes(source) {
  return source.length - Terser.minify(source, { mangle: false }).code.length;
}

async function bundle(files) {
  const { code } = await Terser.minify(files, { compress: false });
  return code;
}

async function readable(source) {
  const { code } = await Terser.minify(source, { compress: false, mangle: false, output: { beautify: true } });
  return code;
}

module.exports = { inlineScript, savedBytes, bundle, readable };
