import type { ComponentChildren, VNode } from 'preact';
import { formatPercentage, splitDigitGroups } from '../../presentation/format.ts';

const NUMBER = /((?<![\p{L}\d_=.,])[-+−]?\d[\d,]*(?:\.\d+)?(?:e-?\d+)?%?)/u;

/** Text whose numbers are grouped and never wrap. The stylesheet draws the commas, so a copied number is plain. */
export function NumberText({ text }: { readonly text: string }): VNode {
  const renderNumber = (number: string): VNode => {
    const [first, ...groups] = splitDigitGroups(number);
    return (
      <span class="number">
        {first}
        {groups.map((group) => (
          <span class="digit-group">{group}</span>
        ))}
      </span>
    );
  };
  return <span>{text.split(NUMBER).map((part, index) => (index % 2 === 1 ? renderNumber(part) : part))}</span>;
}

interface ValueListProps {
  readonly class?: string;
  readonly items: readonly { readonly label: ComponentChildren; readonly value: string }[];
}

/** Labeled numbers side by side. */
export function ValueList({ items, class: className = '' }: ValueListProps): VNode {
  return (
    <dl class={`value-list ${className}`}>
      {items.map(({ label, value }, index) => (
        <div key={index}>
          <dt>{label}</dt>
          <dd>
            <NumberText text={value} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

export function FractionBar({ fraction }: { readonly fraction: number }): VNode {
  return (
    <span class="fraction-bar">
      <i style={{ '--fraction': fraction }} />
      <span>{formatPercentage(fraction)}</span>
    </span>
  );
}
