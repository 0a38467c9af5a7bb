export const provider = {
  issuer: 'https://login.example.com',
  authorization_endpoint: 'https://login.example.com/authorize',
};

export const redirectUri = 'https://portal.example.com/callback';
