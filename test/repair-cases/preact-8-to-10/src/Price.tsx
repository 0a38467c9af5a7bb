import { h, Component } from 'preact';

export class Price extends Component<{ cents: number }> {
  render() {
    return <span class="price">{(this.props.cents / 100).toFixed(2)}</span>;
  }
}
