const Vue = require('vue');

function createCart() {
  return Vue.observable({ items: [], open: false });
}

function setQuantity(quantities, id, count) {
  Vue.set(quantities, id, count);
  return quantities;
}

function announce(message) {
  const heard = [];
  const bus = new Vue();
  bus.$on('notice', (text) => heard.push(text));
  bus.$emit('notice', message);
  return heard;
}

async function totalAfterUpdate(price) {
  const count = Vue.ref(1);
  const total = Vue.computed(() => count.value * price);
  count.value = 3;
  await Vue.nextTick();
  return total.value;
}

module.exports = { createCart, setQuantity, announce, totalAfterUpdate };
