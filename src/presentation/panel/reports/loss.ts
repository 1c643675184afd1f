import type { LossRequest } from '../../../analysis/request.ts';
import type { Loss, Parameter } from '../../../core/loss.ts';
import type { Population } from '../../../core/population.ts';
import { inspectLoss } from '../../../core/resolve-loss.ts';
import { formatRisk } from '../../format.ts';
import type { MinimumReport } from '../../minimize.ts';
import type { LossSettings } from '../settings.ts';
import type { FormattedMinimum, LossReport, SliderRange } from './types.ts';

/** Drops the parameters of an earlier formula. An unknown name gets no value: the user adds it explicitly. */
export function createLossRequest({ loss, set = {} }: LossSettings): LossRequest {
  const { name, parameterNames } = inspectLoss(loss, set);
  const entries = Object.entries(set).filter(([key]) => name === undefined && parameterNames.includes(key));
  return entries.length > 0 ? { loss, set: Object.fromEntries(entries) } : { loss };
}

/** The request for the same loss with every parameter fixed, so that other data does not change a scale. */
export function fixLossParameters({ name, text, parameters }: NamedLoss): LossRequest {
  return {
    loss: name ?? text,
    set: Object.fromEntries(parameters.map((parameter) => [parameter.name, parameter.value])),
  };
}

type NamedLoss = Pick<Loss, 'name' | 'text' | 'parameters'>;

/** The text of a loss with the values of its parameters, which a formula's text lacks. */
export function formatLoss({ name, text, parameters }: NamedLoss): string {
  return name === undefined ? [text, ...parameters.map((own) => `${own.name}=${own.value}`)].join(', ') : text;
}

export function formatMinimum({ loss, center, label, spread, minimizer, risk }: MinimumReport): FormattedMinimum {
  return {
    loss: formatLoss(loss),
    center,
    value: label,
    spread: minimizer === null && risk !== Infinity ? 'risk tends to' : spread,
    risk: risk === null ? '–' : formatRisk(risk),
  };
}

export function createLossReport(loss: Loss, population: Population): LossReport {
  const { name, text, tex, usesData, predicts = 'value', variable = 'h' } = loss;
  const parameters = loss.parameters.map((parameter) => ({
    ...parameter,
    range: getSliderRange(parameter, population),
  }));
  return { name, text, tex, variable, usesData, predicts, parameters };
}

/** The range does not depend on the parameter's value, or it would move during a drag. */
function getSliderRange({ kind }: Parameter, population: Population): SliderRange | undefined {
  switch (kind) {
    case 'scale': {
      // From far below the spacing of the values to far above their range.
      const scale = population.getScale();
      const { low, high } = population.support;
      const maxScale = Math.max(30 * scale, high - low < Infinity ? 12 * (high - low) : 0);
      return {
        low: Math.max(scale / 300, Number.MIN_VALUE),
        high: Math.min(maxScale, Number.MAX_VALUE / 2),
        isLogarithmic: true,
      };
    }
    case 'share':
      return { low: 0.005, high: 0.995, isLogarithmic: false };
    case 'weight':
      return { low: 0.01, high: 100, isLogarithmic: true };
    case 'exponent':
      return { low: 1, high: 16, isLogarithmic: true };
    case 'number':
      return undefined;
  }
}
