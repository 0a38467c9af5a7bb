'use strict';

var versions = require('./versions');
var SemVer = require('semver').SemVer;
var Range = require('semver').Range;

function Plugin(manifest) {
  this.version = new SemVer(versions.clean(manifest.version));
  this.host = new Range(manifest.host || '*');
}

Plugin.prototype.runsOn = function (hostVersion) {
  return this.host.test(versions.coerce(hostVersion));
};

Plugin.prototype.isStable = function () {
  return this.version.major > 0 && this.version.prerelease.length === 0;
};

Plugin.prototype.next = function (kind) {
  return versions.inc(this.version.format(), kind, 'beta');
};

Plugin.prototype.update = function (available) {
  var best = versions.maxSatisfying(available, '^' + this.version.version);
  return best && this.version.compare(best) < 0 ? versions.diff(this.version, best) : null;
};

module.exports = Plugin;
