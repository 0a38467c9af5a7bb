import type { ComponentType } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';

export function prerender(View: ComponentType<{ title: string }>, title: string) {
  return renderToStaticMarkup(<View title={title} />);
}
