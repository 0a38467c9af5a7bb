var jsonpatch = require('fast-json-patch');

exports.changes = function (saved, edited) {
  return jsonpatch.compare(saved, edited);
};

exports.update = function (settings, patches) {
  jsonpatch.apply(settings, patches);
  return settings;
};

exports.updateFromClient = function (settings, patches) {
  var problem = jsonpatch.validate(patches, settings);
  if (problem) return problem.name;
  jsonpatch.apply(settings, patches, true);
  return settings;
};

exports.record = function (settings, edit) {
  var observer = jsonpatch.observe(settings);
  edit(settings);
  return jsonpatch.generate(observer);
};
