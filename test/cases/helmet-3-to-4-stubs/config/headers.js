exports.noCache = function () {
  return function (req, res, next) {
    res.setHeader('Cache-Control', 'no-store');
    next();
  };
};
