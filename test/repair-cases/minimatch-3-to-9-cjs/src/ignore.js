const matches = require('minimatch');

const IGNORED = ['**/*.lock', 'dist/**'];

exports.isIgnored = (file) => IGNORED.some((pattern) => matches(file, pattern));
