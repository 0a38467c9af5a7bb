document.title = 'Welcome';
