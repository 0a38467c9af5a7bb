export const translations = {
  en: { greeting: 'Hello, %{name}', items: { one: '1 item', other: '%{count} items' } },
  de: { greeting: 'Hallo, %{name}' },
};
