import type { LossProperties, Loss, OutlierGrowth } from '../core/loss.ts';

export interface BehaviorReport extends LossProperties {
  /** True for a formula, whose traits were observed at trial points and are not proven. */
  readonly observed: boolean;
  readonly traits: readonly { readonly holds: boolean; readonly text: string }[];
  /** What the loss does with a distant value. Empty for a bare R(h). */
  readonly outlierEffect: string;
  /** All of it in a few sentences. */
  readonly summary: string;
}

const OUTLIER_EFFECTS: Record<OutlierGrowth, string> = {
  rewarded: 'being far off is rewarded: it costs less than being right',
  bounded: 'a distant outlier counts by a bounded amount, so it has no influence',
  sublinear: 'a distant outlier counts less than linearly, so its influence decays',
  linear: 'a distant outlier counts linearly, so it has no more influence than a nearer value',
  superlinear: 'a distant outlier counts more than linearly, but less than quadratically',
  quadratic: 'a distant outlier counts quadratically, so one can move the minimizer arbitrarily far',
  steeper: 'a distant outlier counts more than quadratically, so the extremes decide the minimizer',
  infinite: 'one value on the wrong side makes the risk infinite',
};

const capitalize = (text: string): string => text[0].toUpperCase() + text.slice(1);

export function describeBehavior(loss: Loss): BehaviorReport {
  const properties = loss.getProperties();
  const observed = loss.name === undefined;
  const createTrait = (holds: boolean, yes: string, no: string): { holds: boolean; text: string } => ({
    holds,
    text: holds ? yes : no,
  });
  const ifUsesData = (item: BehaviorReport['traits'][number]): BehaviorReport['traits'][number][] =>
    loss.usesData ? [item] : [];
  const traits = [
    ...ifUsesData(createTrait(properties.zeroAtValue, 'zero at h = y', 'not zero at h = y')),
    createTrait(
      properties.neverNegative,
      'never negative',
      properties.boundedBelow ? 'can be negative' : 'unbounded below',
    ),
    ...ifUsesData(createTrait(properties.symmetric, 'symmetric', 'not symmetric')),
    createTrait(properties.convex, 'convex', 'not convex'),
    createTrait(properties.differentiable, 'differentiable', 'has a corner or a jump'),
  ];
  const effect = OUTLIER_EFFECTS[properties.outliers];
  const outlierEffect = loss.usesData ? `${observed ? `It appears that ${effect}` : capitalize(effect)}.` : '';
  const traitList = traits.map(({ text }) => text).join(', ');
  const summary =
    `${observed ? `Observed at trial points: ${traitList}` : capitalize(traitList)}. ${outlierEffect}`.trim();
  return { ...properties, observed, traits, outlierEffect, summary };
}
