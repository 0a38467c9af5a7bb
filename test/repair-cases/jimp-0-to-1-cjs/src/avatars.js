const Jimp = require('jimp');

const PLACEHOLDER = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

function load(upload = Buffer.from(PLACEHOLDER, 'base64')) {
  return Jimp.read(upload);
}

async function thumbnail(upload) {
  const image = await load(upload);
  image.resize(16, 16);
  return [image.bitmap.width, image.bitmap.height];
}

async function asPng(upload) {
  const image = await load(upload);
  return image.getBufferAsync('image/png');
}

module.exports = { load, thumbnail, asPng };
