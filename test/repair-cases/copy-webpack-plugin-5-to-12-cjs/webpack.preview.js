const CopyWebpackPlugin = require('copy-webpack-plugin');
const base = require('./webpack.base');

exports.config = () => ({
  ...base.config(),
  plugins: [new CopyWebpackPlugin([{ from: 'static', ignore: ['*.txt'] }])],
});
