const { Collection, Intents, MessageButton, MessageEmbed, Permissions } = require('discord.js');

function intents() {
  return [Intents.FLAGS.GUILDS, Intents.FLAGS.GUILD_MESSAGES];
}

function welcome(name) {
  const embed = new MessageEmbed().setTitle('Welcome, ' + name);
  return embed.toJSON().title;
}

function rulesButton() {
  const button = new MessageButton().setCustomId('rules').setLabel('Rules').setStyle(1);
  return button.toJSON().custom_id;
}

function canKick(bits) {
  return new Permissions(BigInt(bits)).has(Permissions.FLAGS.KICK_MEMBERS);
}

function commandNames(commands) {
  return new Collection(commands.map((command) => [command.name, command])).map((command) => command.name);
}

module.exports = { intents, welcome, rulesButton, canKick, commandNames };
