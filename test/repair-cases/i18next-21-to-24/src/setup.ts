import { createInstance, type InitOptions } from 'i18next';

const resources = { en: { translation: { hello: 'Hello {{name}}' } } };

export function createMessages() {
  const options: InitOptions = {
    lng: 'en',
    resources,
    initImmediate: false,
    compatibilityJSON: 'v3',
  };
  const messages = createInstance();
  void messages.init(options);
  return messages;
}
