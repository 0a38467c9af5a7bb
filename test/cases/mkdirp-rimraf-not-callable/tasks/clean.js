var fs = require('fs');
var rm = require('rimraf').sync;

module.exports = {
  dist: function () {
    rm('dist');
  },

  maps: function () {
    rm('dist/*.map');
    return fs.readdirSync('dist');
  },

  cache: function (done) {
    require('rimraf')('.cache', done);
  }
};
