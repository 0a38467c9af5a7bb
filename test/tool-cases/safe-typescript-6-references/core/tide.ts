export const height = (hour: number): number => Math.sin(hour);
