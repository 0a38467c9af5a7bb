import { expect, test } from 'vitest';
import { KIT, renamed, testClear } from './client-scenes.ts';

const DB = { 'lib/db.js': `${KIT}module.exports = kit.create();` };
const LOADS = [
  "const db = require(__dirname + '/../lib/db');",
  'const db = require(`${__dirname}/../lib/db.js`);',
  "const path = require('path'); const db = require(path.join(__dirname, '..', 'lib', 'db'));",
  "const db = require(require('node:path').resolve(__dirname, '../lib/db'));",
  "const { join } = require('path'); const file = join(__dirname, '../lib/db'); const db = require(file);",
  "const db = require.main.require('./lib/db');",
];

test.each(LOADS)('a module of the project is followed in: %s', async (load) => {
  const { findings } = await renamed({ ...DB, 'app/user.js': `${load}\ndb.query();` });
  expect(findings).toEqual(['breaking query app/user.js:2']);
});

const loader = (path: string, method: string) => ({
  'main.js': `${KIT}const db = kit.create(); const dir = require('path').join(__dirname, 'routes');
for (const file of require('fs').readdirSync(dir)) require(${path})(db);`,
  'routes/a.js': 'module.exports = (db) => db.ping();',
  'routes/b.js': `module.exports = (db) => db.${method}();`,
});

test.each(["'./routes/' + file", '`./routes/${file}`', "require('path').join(dir, file)"])(
  'each file of a folder gets the value that is passed to require(%s)',
  async (path) => {
    expect((await renamed(loader(path, 'query'))).findings).toEqual(['breaking query routes/b.js:1']);
  },
);

testClear([
  ['a built path leads to a method that stays', { ...DB, 'app/user.js': `${LOADS[0]} db.ping();` }],
  [
    'a built path leads to another module',
    { ...DB, 'app/db.js': 'exports.query = () => {};', 'app/user.js': "require(__dirname + '/db').query();" },
  ],
  ['the files of a folder use what stays', loader("'./routes/' + file", 'ping')],
]);
