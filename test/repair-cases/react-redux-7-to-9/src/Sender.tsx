import { connect, shallowEqual } from 'react-redux';

const Name = ({ name }: { name: string }) => <b>{name}</b>;
const fromState = (state: { sender: string }) => ({ name: state.sender });

export const Sender = connect(fromState)(Name);
export const LiveSender = connect(fromState, null, null, { pure: false })(Name);

export const sameHeaders = (left: object, right: object) => shallowEqual(left, right);
