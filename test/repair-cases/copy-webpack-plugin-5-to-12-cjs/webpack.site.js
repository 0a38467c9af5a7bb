const CopyPlugin = require('copy-webpack-plugin');
const base = require('./webpack.base');

exports.config = () => ({
  ...base.config(),
  plugins: [new CopyPlugin([{ from: 'static', to: 'assets' }])],
});
