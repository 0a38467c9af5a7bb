import { AllHtmlEntities } from 'html-entities';

const entities = new AllHtmlEntities();

export function plainTitle(item) {
  return entities.decode(item.title).trim();
}
