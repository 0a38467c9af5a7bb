import firebase from 'firebase/app';
import 'firebase/firestore';

const config = { projectId: 'demo-chat', apiKey: 'unused' };

export function roomPath(room: string): string {
  if (!firebase.apps.length) firebase.initializeApp(config);
  return firebase.firestore().collection('rooms').doc(room).path;
}
