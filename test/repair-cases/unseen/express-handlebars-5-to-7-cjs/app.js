const path = require('path');
const express = require('express');
const exphbs = require('express-handlebars');

exports.createApp = () => {
  const app = express();
  app.engine('handlebars', exphbs({ defaultLayout: false }));
  app.set('view engine', 'handlebars');
  app.set('views', path.join(__dirname, 'views'));
  app.get('/', (req, res) => res.render('home', { title: 'Shop' }));
  return app;
};
