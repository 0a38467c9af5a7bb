export const roomId = (title: string) => title.toLowerCase().replace(/\W+/g, '-');
