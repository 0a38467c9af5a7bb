require('./page');
const { getByText, wait, waitForElement } = require('@testing-library/dom');

async function confirmation(container) {
  const message = await waitForElement(() => getByText(container, /order placed/i));
  return message.textContent;
}

async function untilSaved(container) {
  await wait(() => getByText(container, 'Saved'));
  return container.textContent;
}

function payButton(container) {
  return getByText(container, 'Pay');
}

module.exports = { confirmation, untilSaved, payButton };
