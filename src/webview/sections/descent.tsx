import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { DescentReport, VectorDescentReport } from '../../presentation/descend.ts';
import { createStepTable, MAX_TABLE_STEP_COUNT } from '../../presentation/panel/exports.ts';
import { SettingInput } from '../controls/fields.tsx';
import { Icon } from '../controls/icon.tsx';
import { StaleGuard } from '../controls/layout.tsx';
import { FieldErrors } from '../controls/messages.tsx';
import { NumberText } from '../controls/numbers.tsx';
import { Table } from '../controls/table.tsx';
import { useStore } from '../state/context.ts';
import type { SectionProps } from './summary.tsx';

const FIELDS = ['start', 'rate', 'tolerance', 'maxSteps'] as const;

export function DescentSection({ view, risk }: SectionProps): VNode {
  const store = useStore();
  const { settings, stepIndex } = store.state;
  const descent = risk?.descent;
  const lastIndex = (descent?.steps.length ?? 0) - 1;
  const index = Math.min(stepIndex ?? lastIndex, lastIndex);
  return (
    <>
      <div class="settings">
        {FIELDS.map((field) => (
          <SettingInput
            key={field}
            field={field}
            value={settings[view][field]}
            placeholder={descent ? String(descent[field]) : 'auto'}
            onApply={(text) => store.update(view, { [field]: text })}
          />
        ))}
      </div>
      <FieldErrors fields={['descent', ...FIELDS]} />
      {descent && (
        <StaleGuard part="result">
          <StepViewer descent={descent} index={index} />
          <p class="hint">
            Each step is h ← h − α·R′(h), where α is the learning rate. Click the curve to set the start.
            {descent.adapts && ' With no rate given, α adapts at each step.'}
            {index > MAX_TABLE_STEP_COUNT &&
              ` The steps after the first ${MAX_TABLE_STEP_COUNT} are under Export, as CSV.`}
          </p>
        </StaleGuard>
      )}
    </>
  );
}

/** The player, the verdict and the table of a descent in any dimension, up to the step at `index`. */
export function StepViewer({
  descent,
  index,
}: {
  readonly descent: DescentReport | VectorDescentReport;
  readonly index: number;
}): VNode {
  const { stepIndex } = useStore().state;
  const { steps, verdict } = descent;
  const lastIndex = steps.length - 1;
  return (
    <>
      <div class="row">
        <Player index={index} lastIndex={lastIndex} />
        <p class="grow" role="status" aria-label="Verdict">
          <NumberText text={index === lastIndex ? verdict : `Step ${steps[index].i} of ${steps[lastIndex].i}.`} />
        </p>
      </div>
      <Table label="Steps" followsEnd={stepIndex !== undefined} {...createStepTable(descent, index)} />
    </>
  );
}

function prefersReducedMotion(): boolean {
  return (
    matchMedia('(prefers-reduced-motion: reduce)').matches || document.body.classList.contains('vscode-reduce-motion')
  );
}

/** Steps through a descent, from 0 to `lastIndex`. */
function Player({ index, lastIndex }: { readonly index: number; readonly lastIndex: number }): VNode {
  const store = useStore();
  const [isStarted, setIsStarted] = useState(false);
  const isPlaying = isStarted && index < lastIndex;

  useEffect(() => {
    if (!isPlaying) return setIsStarted(false);
    // The first steps are slow enough to follow, and a long run then accelerates.
    const timer = setTimeout(() => store.showStep(index + Math.ceil((index + 1) / 30)), Math.max(400 - 20 * index, 50));
    return () => clearTimeout(timer);
  }, [isPlaying, index]);

  const startPlayback = (): void => {
    if (prefersReducedMotion()) return store.showStep(lastIndex);
    if (index === lastIndex) store.showStep(0);
    setIsStarted(true);
  };
  const stopAtStep = (stepIndex: number): void => {
    setIsStarted(false);
    store.showStep(stepIndex);
  };
  return (
    <span class="buttons player">
      <button onClick={isPlaying ? () => stopAtStep(index) : startPlayback}>
        <Icon name={isPlaying ? 'pause' : 'play'} /> {isPlaying ? 'Pause' : 'Play'}
      </button>
      <button onClick={() => stopAtStep(index === lastIndex ? Math.min(1, lastIndex) : index + 1)}>
        <Icon name="step" /> Step
      </button>
      <button onClick={() => stopAtStep(0)}>
        <Icon name="reset" /> Reset
      </button>
    </span>
  );
}
