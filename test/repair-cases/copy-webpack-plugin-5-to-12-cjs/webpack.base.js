exports.config = () => ({
  mode: 'none',
  context: __dirname,
  entry: './src/index.js',
});
