const client = require('prom-client');

function registryWithDepth(depth) {
  const registry = new client.Registry();
  new client.Gauge({ name: 'queue_depth', help: 'Waiting jobs', registers: [registry] }).set(depth);
  return registry;
}

async function push(readDepth, send) {
  const registry = registryWithDepth(await readDepth());
  return send(registry.metrics().trim());
}

function names() {
  const metrics = registryWithDepth(0).getMetricsAsJSON();
  return metrics.map((metric) => metric.name);
}

async function depthOf(readDepth) {
  const gauge = new client.Gauge({ name: 'depth', help: 'Waiting jobs', registers: [] });
  gauge.set(await readDepth());
  return gauge.get().values[0].value;
}

module.exports = { push, names, depthOf };
