function show(req, res) {
  res.json({ signedIn: req.isAuthenticated() });
}

function signOut(req, res) {
  req.logout();
  res.redirect('/account');
}

function signOutOfApi(req, res) {
  req.logOut();
  res.status(204).end();
}

module.exports = { show, signOut, signOutOfApi };
