var fs = require('fs');
var path = require('path');
var util = require('util');
var mkdirp = require('mkdirp');
var rimraf = require('rimraf');

exports.ensureDir = function (dir, callback) {
  mkdirp(dir, callback);
};

exports.writeSync = function (file, text) {
  mkdirp.sync(path.dirname(file));
  fs.writeFileSync(file, text);
};

exports.privateDir = function (dir) {
  mkdirp.sync(dir, { mode: parseInt('0700', 8) });
};

exports.legacyDir = function (dir, callback) {
  mkdirp.mkdirP(dir, callback);
};

exports.remove = function (dir) {
  return util.promisify(rimraf)(dir);
};

exports.removeSync = rimraf.sync;
