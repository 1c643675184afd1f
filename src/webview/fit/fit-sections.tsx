import type { FunctionComponent, VNode } from 'preact';
import { toList } from '../../analysis/request.ts';
import { formatCount } from '../../common/messages.ts';
import { createCoefficientGrid, createFitPage, describePrediction } from '../../presentation/fit-page.ts';
import { formatNumber } from '../../presentation/format.ts';
import type { Grid } from '../../presentation/page.ts';
import type { FitViewReport } from '../../presentation/panel/reports/fit-types.ts';
import type { FitSettings } from '../../presentation/panel/settings.ts';
import { LabeledSelect, SettingInput } from '../controls/fields.tsx';
import { StaleGuard } from '../controls/layout.tsx';
import { FieldErrors, Notes } from '../controls/messages.tsx';
import { NumberText } from '../controls/numbers.tsx';
import { Table } from '../controls/table.tsx';
import { getTabElementId, Tabs } from '../controls/tabs.tsx';
import { createColumnOptions } from '../data/data-bar.tsx';
import { IntervalControls, IntervalToggle } from '../risk/risk-answer.tsx';
import { StepViewer } from '../sections/descent.tsx';
import { useStore } from '../state/context.ts';
import { findError } from '../state/panel-state.ts';
import { getStepIndex } from './fit-result.tsx';

interface FitSectionProps {
  readonly report: FitViewReport | undefined;
}

const DESCENT_FIELDS = ['start', 'rate', 'tolerance', 'maxSteps', 'batch'] as const;

function CoefficientsSection({ report }: FitSectionProps): VNode {
  const store = useStore();
  const { settings, data } = store.state;
  const { predict, groupBy, predictors } = settings.fit;
  const groupsPage = report?.groups && createFitPage(report.groups, report.groups.by);
  return (
    <>
      <div class="row">
        <IntervalToggle />
        {settings.interval.isEnabled && <IntervalControls />}
      </div>
      <FieldErrors fields={['interval', 'seed']} />
      {report && (
        <StaleGuard part="result">
          <Table label="Coefficients" {...createCoefficientGrid(report.fit)} />
        </StaleGuard>
      )}
      <div class="row">
        <SettingInput
          field="predict"
          value={predict}
          placeholder={`${predictors[0] ?? 'x'}=…`}
          onApply={(text) => store.update('fit', { predict: text })}
        />
        <LabeledSelect
          label="Group by"
          value={groupBy}
          options={[{ value: '', title: 'none' }, ...createColumnOptions(data?.columns)]}
          error={findError(store.state, 'by')}
          onSelect={(value) => store.update('fit', { groupBy: value })}
        />
      </div>
      <FieldErrors fields={['predict', 'by']} />
      {report && (
        <StaleGuard part="result">
          <p role="status" aria-label="Prediction">
            <NumberText text={describePrediction(report.fit).join(' ')} />
          </p>
          {groupsPage && <Table label="Groups" {...(groupsPage[0] as Required<Grid>)} />}
          <Notes
            label="Notes on the fit"
            notes={[
              ...new Set([
                ...report.fit.notes,
                ...(report.groups?.notes ?? []),
                ...((groupsPage?.at(-1) ?? []) as string[]),
              ]),
            ]}
          />
        </StaleGuard>
      )}
    </>
  );
}

function ResidualsSection({ report }: FitSectionProps): VNode | null {
  const store = useStore();
  if (!report) return null;
  const { residuals, revealColumn, fit } = report;
  if (!residuals)
    return <p class="hint">Under this loss, h is not on the scale of {fit.response}, so there are no residuals.</p>;
  const spread = (residuals.y.high - residuals.y.low) / 10;
  const rows = residuals.largest.map(({ row, value, fitted }) => [
    revealColumn ? (
      <button
        class="link"
        title="Show in the editor"
        onClick={() => store.post({ type: 'revealCell', column: revealColumn, row })}
      >
        row {formatCount(row + 1)}
      </button>
    ) : (
      `row ${formatCount(row + 1)}`
    ),
    ...[value, fitted, value - fitted].map((number) => formatNumber(number, spread)),
  ]);
  return (
    <StaleGuard part="result">
      <Table label="Largest residuals" header={['largest residuals', fit.response, 'fitted', 'residual']} rows={rows} />
    </StaleGuard>
  );
}

function FitDescentSection({ report }: FitSectionProps): VNode {
  const store = useStore();
  const { settings, stepIndex } = store.state;
  const descent = report?.descent;
  const index = report ? getStepIndex(report, stepIndex) : 0;
  return (
    <>
      <div class="settings">
        {DESCENT_FIELDS.map((field) => (
          <SettingInput
            key={field}
            field={field}
            value={settings.fit[field]}
            placeholder={descent ? toList(descent[field] ?? 'all rows').join(', ') : 'auto'}
            onApply={(text) => store.update('fit', { [field]: text })}
          />
        ))}
      </div>
      <FieldErrors fields={['descent', ...DESCENT_FIELDS]} />
      {descent && (
        <StaleGuard part="result">
          <StepViewer descent={descent} index={index} />
          <p class="hint">
            Each step is w ← w − α·∇R(w), where α is the learning rate.
            {report.contours
              ? ' Drag on the contours to set the start.'
              : ' With two coefficients, the path is drawn on the contours of the risk.'}
          </p>
        </StaleGuard>
      )}
    </>
  );
}

const SECTIONS: Record<
  FitSettings['section'],
  { readonly title: string; readonly Component: FunctionComponent<FitSectionProps> }
> = {
  coefficients: { title: 'Coefficients', Component: CoefficientsSection },
  residuals: { title: 'Residuals', Component: ResidualsSection },
  descent: { title: 'Descent', Component: FitDescentSection },
};

export function FitSections({ report }: FitSectionProps): VNode {
  const store = useStore();
  const { section } = store.state.settings.fit;
  const { Component } = SECTIONS[section];
  return (
    <div class="stack details">
      <Tabs
        label="Details"
        tabs={Object.entries(SECTIONS).map(([id, { title }]) => ({ id: id as FitSettings['section'], title }))}
        selected={section}
        panelId="section"
        onSelect={(id) => store.update('fit', { section: id })}
      />
      <div class="stack" id="section" role="tabpanel" aria-labelledby={getTabElementId('section', section)}>
        <Component report={report} />
      </div>
    </div>
  );
}
