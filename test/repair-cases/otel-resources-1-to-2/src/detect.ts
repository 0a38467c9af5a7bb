import { detectResourcesSync, processDetector } from '@opentelemetry/resources';

export function detectedKeys(): string[] {
  return Object.keys(detectResourcesSync({ detectors: [] }).attributes);
}

export async function runtimeName() {
  const found = await processDetector.detect();
  return found.attributes?.['process.runtime.name'];
}
