import firebase from 'firebase/app';
import 'firebase/firestore';

export function draft(text: string, date: Date) {
  const sentAt = firebase.firestore.Timestamp.fromDate(date);
  return { text: text.trim(), sentAt };
}
