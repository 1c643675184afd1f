// How a descent terminated, and what to try next.
import { formatQuantity } from '../common/messages.ts';
import type { Descent, Point, Termination } from '../core/descent/objective.ts';

export interface VerdictContext {
  /** The name of the variable, or the names in parentheses. */
  readonly subject: string;
  readonly formatPoint: (point: Point) => string;
  /** A sentence on the global minimum, or on why there is none, where that is known. */
  readonly globalMinimum?: string;
  /** A sentence on why convergence may be slow. */
  readonly advice?: string;
}

function describeStall(
  { cause, minimum }: Extract<Termination, { stop: 'stalled' }>,
  { formatPoint, globalMinimum, advice }: VerdictContext,
  slope: string,
): (string | undefined)[] {
  const nearest = `the nearest minimum is at ${minimum ? formatPoint(minimum) : ''}`;
  switch (cause) {
    case 'slow-convergence':
      return [`the steps are tiny, but ${nearest}. Try a larger rate or a smaller tolerance.`, advice];
    case 'rounding':
      return [
        `the steps are lost to rounding at this magnitude, but ${nearest}. Try a larger rate, or subtract a constant from the values.`,
      ];
    case 'maximum':
      return [`the ${slope} is 0, but this is a local maximum.`, globalMinimum, 'Try another start.'];
    case 'saddle':
      return [`the ${slope} vanishes, but this is a saddle point, not a minimum.`, globalMinimum, 'Try another start.'];
    case 'corner':
      return [
        'the risk has a corner here, where a step against the gradient does not lower it.',
        globalMinimum,
        'Try a small fixed rate.',
      ];
    case 'plateau':
      return [
        'the risk is almost flat here, but this is no minimum.',
        globalMinimum,
        `Try ${globalMinimum ? 'a start nearer to it' : 'another start'}.`,
      ];
    case 'no-minimum':
      return ['the steps are tiny, but no minimum is near.', globalMinimum];
  }
}

function listSentences({ steps, termination, settings }: Descent, context: VerdictContext): (string | undefined)[] {
  const { subject, formatPoint, globalMinimum, advice } = context;
  const [previous, last] = steps.slice(-2);
  const stepCount = formatQuantity(last.i, 'step');
  const position = `${subject} = ${formatPoint(last.point)}`;
  switch (termination.stop) {
    case 'converged': {
      const { isGlobal, minimum } = termination;
      const kind = isGlobal ? 'the global minimum' : 'a local minimum';
      const isAtMinimum = formatPoint(minimum) === formatPoint(last.point);
      const opening = `Converged after ${stepCount} ${isAtMinimum ? `to ${kind}, ${position}` : `at ${position}, near ${kind} at ${formatPoint(minimum)}`}.`;
      if (isGlobal === null) return [opening, 'There is no proof that it is the global one.'];
      return isGlobal ? [opening] : [opening, globalMinimum, 'Try another start.'];
    }
    case 'stalled':
      return [
        `Stalled after ${stepCount} at ${position}:`,
        ...describeStall(termination, context, last.point.length > 1 ? 'gradient' : 'slope'),
      ];
    case 'diverged': {
      const explanations = {
        'no-minimum': ['no minimum lies downhill.', globalMinimum],
        'left-domain': [`it stepped to ${position}, where the risk is not finite. Try a smaller rate.`],
        overshoot: ['the steps overshoot further each time. Try a smaller rate.', advice],
      };
      return [`Diverged after ${stepCount}:`, ...explanations[termination.cause]];
    }
    case 'cycling': {
      const manner = termination.period
        ? `returns to ${formatPoint(last.point)} every ${termination.period} steps`
        : 'oscillates without converging';
      return [
        `Cycling after ${stepCount}: ${subject} ${manner}. Try a smaller rate${settings.adapts ? '' : ', or leave the rate out so that it adapts'}.`,
      ];
    }
    case 'limit': {
      const opening = `Reached the limit of ${stepCount} at ${position}, still moving.`;
      if (settings.batch)
        return [
          opening,
          'Minibatch gradients are noisy even at a minimum; a smaller rate or a larger batch lowers the noise.',
          globalMinimum,
        ];
      return [
        opening,
        last.risk > previous.risk
          ? 'The risk is rising. Try a smaller rate.'
          : 'Allow more steps, or try another rate.',
        advice,
      ];
    }
  }
}

export function describeVerdict(descent: Descent, context: VerdictContext): string {
  return listSentences(descent, context).filter(Boolean).join(' ');
}
