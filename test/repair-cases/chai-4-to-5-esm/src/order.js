import 'chai/register-should.js';
import { assert } from 'chai';

export function checkOrder(order) {
  assert.isAbove(order.total, 0);
  order.lines.should.have.lengthOf(2);
  return 'ok';
}
