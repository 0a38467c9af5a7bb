var fs = require('fs');
var files = require('./files');

function mkdirp(dir) {
  fs.mkdirSync(dir, { recursive: true });
}

module.exports = function release(version) {
  files.removeSync('release');
  mkdirp('release/assets');
  files.writeSync('release/VERSION', version + '\n');
  return fs.readdirSync('release');
};
