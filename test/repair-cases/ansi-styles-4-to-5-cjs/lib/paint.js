const style = require('ansi-styles');

function brand(text) {
  return style.color.ansi16m.hex('#3366cc') + text + style.color.close;
}

function badge(text, red, green, blue) {
  return style.bgColor.ansi256.rgb(red, green, blue) + text + style.bgColor.close;
}

function exact(text, red, green, blue) {
  return style.color.ansi16m.rgb(red, green, blue) + text + style.color.close;
}

const passed = (text) => `${style.green.open}${text}${style.green.close}`;

module.exports = { brand, badge, exact, passed };
