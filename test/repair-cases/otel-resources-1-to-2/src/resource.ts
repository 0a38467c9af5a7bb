import { Resource } from '@opentelemetry/resources';

export function describeService(name: string, version: string) {
  const resource = new Resource({ 'service.name': name, 'service.version': version });
  return { ...resource.attributes };
}

export function sdkLanguage() {
  return Resource.default().attributes['telemetry.sdk.language'];
}
