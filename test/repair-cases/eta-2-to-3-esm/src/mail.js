import * as Eta from 'eta';

export function greeting(name) {
  return Eta.render('Hello <%= it.name %>!', { name });
}

export async function receipt(total) {
  return Eta.renderAsync('Total: <%= await it.total %>', { total });
}

export function subjectLine(order) {
  return 'Order ' + order;
}
