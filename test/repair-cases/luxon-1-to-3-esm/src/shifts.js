import luxon from 'luxon';

const { Duration } = luxon;

export const shiftLength = (minutes) => Duration.fromObject({ minutes }).toFormat('hh:mm');
