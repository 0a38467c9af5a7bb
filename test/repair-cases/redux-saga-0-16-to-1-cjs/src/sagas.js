const { runSaga, delay } = require('redux-saga');
const { all, call, put, select } = require('redux-saga/effects');

function start(saga, state, sent) {
  return runSaga({ dispatch: (action) => sent.push(action), getState: () => state }, saga);
}

function* announceTotal() {
  const prices = yield select((state) => state.prices);
  yield put({ type: 'TOTAL', total: prices.reduce((sum, price) => sum + price, 0) });
}

function* hideToast() {
  yield call(delay, 5);
  yield put({ type: 'HIDE_TOAST' });
}

function* loadBoth() {
  return yield all([call(() => 'basket'), call(async () => 'address')]);
}

async function loaded() {
  const task = start(loadBoth, {}, []);
  return task.done.then((parts) => parts.join(' and '));
}

function sentNow(state) {
  const sent = [];
  start(announceTotal, state, sent);
  return sent.map(({ type, total }) => ({ type, total }));
}

function toastActions() {
  return new Promise((resolve, reject) => {
    runSaga({ dispatch: (action) => resolve(action.type), onError: reject }, hideToast);
  });
}

module.exports = { loaded, sentNow, toastActions };
