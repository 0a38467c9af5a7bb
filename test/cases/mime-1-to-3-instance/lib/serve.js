var path = require('path'),
    mime = require('mime');

mime.define({ 'application/x-invoice': ['invoice'] });

var Server = module.exports = function (root, options) {
  this.root = root;
  this.mime = (options && options.mime) || mime;
};

Server.prototype.contentType = function (file) {
  return this.mime.lookup(path.join(this.root, file));
};

Server.prototype.charset = function (type) {
  return mime.charsets.lookup(type, 'binary');
};

Server.prototype.fallback = function () {
  return mime.default_type;
};

Server.prototype.isKnown = function (ext) {
  return ext in mime.types;
};

Server.prototype.register = function (type, extensions) {
  var map = {};
  map[type] = extensions;
  mime.define(map);
};

Server.prototype.markdownAsText = function () {
  mime.define({ 'text/plain': ['md'] });
};
