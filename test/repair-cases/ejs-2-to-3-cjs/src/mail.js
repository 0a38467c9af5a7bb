const path = require('path');
const ejs = require('ejs');

const options = { filename: path.join(__dirname, 'mail.ejs') };

function welcome(data) {
  return ejs.render('<% include partials/header %><p>Hello <%= name %></p>', data, options);
}

function receipt(data) {
  return ejs.render('<p>Paid: <%= total %></p><% include partials/footer %>', data, options);
}

function reminder(data) {
  return ejs.render('<%- include("partials/header") %><p>Due <%= due %></p>', data, options);
}

const subject = ejs.compile('Order <%= id %> has shipped');

module.exports = { welcome, receipt, reminder, subject };
