'use strict';

var semver = require('semver');
var installed = require('semver/package.json').version;

module.exports = function doctor(engines) {
  return {
    spec: semver.SEMVER_SPEC_VERSION,
    bundled: Boolean(semver.parse(installed)),
    lowest: semver.minVersion(engines.node).version,
    supported: semver.satisfies(process.version, engines.node),
    overlaps: semver.intersects(engines.node, '>=8')
  };
};
