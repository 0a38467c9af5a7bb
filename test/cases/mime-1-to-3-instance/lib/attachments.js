var mime = require('mime');

exports.typeOf = function (name) {
  return mime.getType ? mime.getType(name) : mime.lookup(name);
};

exports.nameFor = function (part) {
  return part.filename || 'attachment.' + mime.extension(part.type);
};

exports.isInline = function (part) {
  var mime = part.mime;
  return mime.extension === 'png' || mime.extension === 'gif';
};

exports.registry = function () {
  return new mime.Mime();
};
