const { Counter, Registry } = require('prom-client');

const registry = new Registry();
const jobs = new Counter({ name: 'jobs_total', help: 'Finished jobs', registers: [registry] });
jobs.inc(2);

module.exports = { registry, jobs };
