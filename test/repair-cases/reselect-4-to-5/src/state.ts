export interface Item {
  id: string;
  price: number;
  quantity: number;
}

export interface State {
  items: Item[];
}
