const styled = require('styled-components').default;
const { render } = require('./render');

const Button = styled.button.attrs({ type: 'button' })`
  color: ${(props) => (props.$primary ? 'white' : 'navy')};
`;

const Title = styled.h1`
  font-weight: 600;
`;

exports.button = (label) => render(Button, { $primary: true }, label);
exports.title = (text) => render(Title, { as: 'h2' }, text);

exports.subtitle = (text) => {
  const Subtitle = Title.withComponent('h3');
  return render(Subtitle, null, text);
};

exports.caption = (text) => {
  const Caption = Title.withComponent('figcaption');
  return render(Caption, { id: 'caption' }, text);
};
