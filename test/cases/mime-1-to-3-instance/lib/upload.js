var mime = require('mime-types');

exports.fileName = function (id, type) {
  return id + '.' + mime.extension(type);
};

exports.accepts = function (name) {
  return /^image\//.test(mime.lookup(name));
};

exports.charset = function (type) {
  return mime.charsets.lookup(type);
};
