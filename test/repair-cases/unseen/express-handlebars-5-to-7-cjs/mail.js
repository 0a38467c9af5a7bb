const path = require('path');
const exphbs = require('express-handlebars');

const hbs = exphbs.create({ defaultLayout: false });

exports.body = (title) => hbs.render(path.join(__dirname, 'views/home.handlebars'), { title });
