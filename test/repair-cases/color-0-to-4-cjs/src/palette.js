const Color = require('color');

function hover(base) {
  return Color(base).darken(0.5).hexString();
}

function textOn(background) {
  return Color(background).dark() ? 'white' : 'black';
}

function overlay(base) {
  return Color(base).clearer(0.5).alpha();
}

function css(base) {
  return Color(base).rgbString();
}

const contrast = (a, b) => Math.round(Color(a).contrast(Color(b)));

module.exports = { hover, textOn, overlay, css, contrast };
