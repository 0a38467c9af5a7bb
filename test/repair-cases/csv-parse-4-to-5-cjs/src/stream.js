const { Parser } = require('csv-parse');

exports.countRows = async (text) => {
  const parser = new Parser({ from_line: 2 });
  parser.end(text);
  let count = 0;
  for await (const row of parser) count += row.length > 0 ? 1 : 0;
  return count;
};
