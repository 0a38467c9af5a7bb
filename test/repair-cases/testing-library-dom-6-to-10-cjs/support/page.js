require('global-jsdom/register');

function mount(html) {
  const container = document.createElement('div');
  container.innerHTML = html;
  document.body.replaceChildren(container);
  return container;
}

module.exports = { mount };
