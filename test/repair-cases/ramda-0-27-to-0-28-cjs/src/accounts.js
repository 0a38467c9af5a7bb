const R = require('ramda');

const DEFAULTS = { theme: 'light', pageSize: 20 };

const withDefaults = (settings) => R.merge(DEFAULTS, settings);

const isAdmin = (user) => R.contains('admin', user.roles);

function loadName(fetchUser, id) {
  return R.pipeP(fetchUser, R.prop('name'))(id);
}

const names = R.pipe(R.filter(R.prop('active')), R.pluck('name'), R.sortBy(R.toLower));

const cityOf = R.pathOr('unknown', ['address', 'city']);

module.exports = { withDefaults, isAdmin, loadName, names, cityOf };
