import { action, autorun, computed, decorate, observable } from 'mobx';

class Todos {
  constructor() {
    this.items = [];
  }

  get open() {
    return this.items.filter((item) => !item.done).length;
  }

  add(title) {
    this.items.push({ title, done: false });
  }
}

decorate(Todos, { items: observable, open: computed, add: action });

export function openCounts(titles) {
  const todos = new Todos();
  const seen = [];
  const stop = autorun(() => seen.push(todos.open));
  titles.forEach((title) => todos.add(title));
  stop();
  return seen;
}
