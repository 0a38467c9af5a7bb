const UglifyJS = require('uglify-js');

function scriptTag(source) {
  const result = UglifyJS.minify(source, { fromString: true });
  return '<script>' + result.code.trim() + '</script>';
}

function withMap(source, name) {
  const result = UglifyJS.minify(source, { fromString: true, outSourceMap: name + '.map' });
  const map = JSON.parse(result.map);
  return { code: result.code, names: map.names };
}

function reprint(source) {
  const tree = UglifyJS.parse(source);
  return tree.print_to_string({ beautify: true });
}

module.exports = { scriptTag, withMap, reprint };
