import { Provider } from 'jotai';
import type { ComponentType } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { quantityAtom } from './atoms';
import { Quantity } from './Cart';

export const render = (View: ComponentType) => renderToStaticMarkup(<View />);

export function renderSaved(quantity: number) {
  return renderToStaticMarkup(
    <Provider initialValues={[[quantityAtom, quantity]]}>
      <Quantity />
    </Provider>,
  );
}
