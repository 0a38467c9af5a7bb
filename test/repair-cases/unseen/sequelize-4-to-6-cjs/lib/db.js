const Sequelize = require('sequelize');

const sequelize = new Sequelize('shop', 'shop', null, { dialect: 'postgres', logging: false });

const Order = sequelize.define('order', { status: Sequelize.STRING }, { timestamps: false });

module.exports = { sequelize, Order };
