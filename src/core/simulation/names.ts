// Kept apart from the simulation so that the webview does not load it.

/** The variables of an estimator's formula. */
export const STATISTIC_NAMES = [
  'min',
  'max',
  'mean',
  'median',
  'sum',
  'variance',
  'sampleVariance',
  'sd',
  'sampleSd',
  'n',
] as const;

/** The variables of a target's formula, besides the distribution's parameters. */
export const TARGET_NAMES = ['min', 'max', 'mean', 'median', 'mode', 'variance', 'sd'] as const;

/** Fixed, so that a request without a seed has the same result in every host. */
export const DEFAULT_SEED = 1;

export const DEFAULT_TRIAL_COUNT = 10_000;
