import type { ComponentType } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';

export function toHtml(View: ComponentType<{ text: string }>, text: string) {
  return renderToStaticMarkup(<View text={text} />);
}
