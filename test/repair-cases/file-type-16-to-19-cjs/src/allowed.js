const IMAGES = ['png', 'jpg', 'gif'];

exports.isImage = (extension) => IMAGES.includes(extension);
