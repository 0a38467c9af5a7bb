const merge = require('webpack-merge');

const common = { entry: ['./index.js'], resolve: { extensions: ['.js'] } };

function production() {
  return merge(common, { mode: 'production', resolve: { extensions: ['.json'] } });
}

function development() {
  return merge.strategy({ entry: 'prepend' })(common, { mode: 'development', entry: ['./reload.js'] });
}

function withParts(parts) {
  return merge([common, ...parts]);
}

function pluginRule(names) {
  return merge.unique('plugins', names, (plugin) => plugin.name);
}

module.exports = { production, development, withParts, pluginRule };
