const jimp = require('jimp');

exports.channels = (colour) => jimp.intToRGBA(colour);
exports.fromCss = (css) => jimp.cssColorToHex(css);
