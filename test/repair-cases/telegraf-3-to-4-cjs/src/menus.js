const { Composer, Context, Extra, Markup } = require('telegraf');

const plain = (value) => JSON.parse(JSON.stringify(value));

function voteButton(dish) {
  const { text, callback_data } = Markup.callbackButton(dish, 'vote:' + dish);
  return { text, callback_data };
}

function dayKeyboard(days) {
  return plain(Markup.keyboard(days).resize().extra());
}

function asHtml() {
  return plain(Extra.HTML());
}

async function trace(names) {
  const seen = [];
  const steps = names.map((name) => (context, next) => {
    seen.push(name);
    return next();
  });
  await Composer.compose(steps)(new Context({ update_id: 1 }, {}, {}), async () => {});
  return seen;
}

module.exports = { voteButton, dayKeyboard, asHtml, trace };
