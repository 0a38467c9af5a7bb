const socketIo = require('socket.io');

function createLobby() {
  return socketIo({ serveClient: false, path: '/lobby' });
}

function isOnline(id) {
  const io = createLobby();
  return Boolean(io.sockets.connected[id]);
}

function playersIn(room) {
  const io = createLobby();
  return new Promise((resolve, reject) => {
    io.in(room).clients((error, ids) => (error ? reject(error) : resolve(ids)));
  });
}

function announce(text) {
  const io = createLobby();
  io.binary(false).emit('notice', text);
  return text.length;
}

const mountPath = () => createLobby().path();
const adminChannel = () => createLobby().of('/admin').name;

module.exports = { isOnline, playersIn, announce, mountPath, adminChannel };
