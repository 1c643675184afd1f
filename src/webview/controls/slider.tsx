import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { parseFiniteNumber } from '../../presentation/panel/fields.ts';
import type { SliderRange } from '../../presentation/panel/reports/types.ts';
import { ParsedInput } from './fields.tsx';
import { computePosition, computeValue, createRangeAround, SLIDER_STEP_COUNT } from './slider-scale.ts';

const GREEK_LETTERS = new Map(Object.entries({ delta: 'δ', epsilon: 'ε', sigma: 'σ' }));

interface SliderProps {
  readonly name: string;
  readonly meaning: string;
  readonly value: number;
  /** The default is the neighborhood of the value that was last typed. */
  readonly range?: SliderRange;
  readonly isInteger?: boolean;
  readonly onChange: (value: number) => void;
}

/** A slider and a number field for one value. */
export function Slider({ name, meaning, value, range, isInteger, onChange }: SliderProps): VNode {
  // Several positions can round to one value, and the thumb must still move through them.
  const [dragged, setDragged] = useState<{ readonly position: number; readonly value: number }>();
  const [anchor, setAnchor] = useState(value);
  const scale = range ?? createRangeAround(anchor);
  const text = String(Number(value.toPrecision(7)));
  return (
    <span class="slider" title={meaning}>
      <var>{GREEK_LETTERS.get(name) ?? name}</var>
      <input
        type="range"
        min={0}
        max={SLIDER_STEP_COUNT}
        aria-label={`${name} slider`}
        aria-valuetext={text}
        value={dragged?.value === value ? dragged.position : computePosition(value, scale)}
        onInput={({ currentTarget: { valueAsNumber: position } }) => {
          const exact = computeValue(position, scale);
          const next = isInteger ? Math.round(exact) : exact;
          setDragged({ position, value: next });
          onChange(next);
        }}
      />
      <ParsedInput
        isLabelHidden
        parse={parseFiniteNumber}
        label={name}
        value={text}
        onApply={(typed = value) => {
          setAnchor(typed);
          onChange(typed);
        }}
      />
    </span>
  );
}
