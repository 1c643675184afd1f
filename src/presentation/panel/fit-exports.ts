import { createFitPage, createFitRecords } from '../fit-page.ts';
import { createNotesBlock, type Block, type Grid, type Records } from '../page.ts';
import { createStepsRecords } from '../steps-table.ts';
import { parseNumberField } from './fields.ts';
import type { FitViewReport } from './reports/fit-types.ts';
import type { FitSettings } from './settings.ts';

export function listFitInputs(
  { predictors, hasIntercept, ridge, predict }: FitSettings,
  { fit, groups, descent }: FitViewReport,
): object {
  const { start, rate, tolerance, maxSteps, batch, seed } = descent ?? {};
  return {
    predictor: predictors,
    intercept: hasIntercept ? undefined : false,
    ridge: parseNumberField('ridge', ridge),
    predict: fit.prediction === undefined ? undefined : predict,
    by: groups?.by,
    ...(descent && { start, rate: descent.adapts ? `adaptive from ${rate}` : rate, tolerance, maxSteps, batch }),
    ...(seed !== undefined && { seed }),
  };
}

/** `stepsGrid` lists the steps of the descent, if there is one. */
export function createFitViewPage({ fit, pins, groups, descent }: FitViewReport, stepsGrid: Grid | undefined): Block[] {
  return [
    ...createFitPage(fit),
    pins.map(({ label }) => `Pinned: ${label}`),
    ...(groups ? createFitPage(groups, groups.by) : []),
    ...(descent && stepsGrid ? [stepsGrid, [descent.verdict]] : []),
    createNotesBlock(fit),
  ];
}

export function listFitRecords({ fit, groups, descent }: FitViewReport): [name: string, create: () => Records][] {
  const exports: ReturnType<typeof listFitRecords> = [['coefficients', () => createFitRecords(fit)]];
  if (groups) exports.push(['groups', () => createFitRecords(groups, groups.by)]);
  if (descent) exports.push(['steps', () => createStepsRecords(descent)]);
  return exports;
}
