const Jimp = require('jimp');

exports.blank = (width, height) => new Jimp(width, height, 0x336699ff);
