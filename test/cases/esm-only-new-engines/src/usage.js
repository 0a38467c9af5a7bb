'use strict';

const prettyBytes = require('pretty-bytes');
const dotProp = require('dot-prop');

exports.used = (account) => prettyBytes(account.bytes);

exports.history = (sizes) => sizes.map((size) => prettyBytes(size, { binary: true }));

exports.quota = (account) => dotProp.get(account, 'plan.limits.bytes', 0);

exports.markWarned = (account) => dotProp.set(account, 'flags.warned', true);

exports.cached = (cache, id) => (cache.has(id) ? cache.get(id) : null);
