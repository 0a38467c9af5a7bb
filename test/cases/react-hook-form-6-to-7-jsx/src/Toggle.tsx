interface ToggleProps {
  as?: 'label' | 'span';
  value: boolean;
  onChange(value: boolean): void;
}

export function Toggle({ as: Tag = 'label', value, onChange }: ToggleProps) {
  return (
    <Tag>
      <input type="checkbox" checked={value} onChange={(event) => onChange(event.target.checked)} />
    </Tag>
  );
}
