import createStore from 'zustand/vanilla';

interface Cart {
  items: string[];
}

export function fillCart(names: string[]): string[] {
  const cart = createStore<Cart>(() => ({ items: [] }));
  for (const name of names) cart.setState({ items: [...cart.getState().items, name] });
  return cart.getState().items;
}
