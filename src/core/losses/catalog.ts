import type { LossDefinition } from './definition.ts';
import {
  ABSOLUTE_LOSS,
  EPSILON_INSENSITIVE_LOSS,
  NEVER_OVER_LOSS,
  OINK_LOSS,
  QUANTILE_LOSS,
  WORST_CASE_LOSS,
  ZERO_ONE_LOSS,
} from './nonsmooth.ts';
import { CAUCHY_LOSS, TUKEY_LOSS, UCSD_LOSS } from './redescending.ts';
import { CROSS_ENTROPY_LOSS, EXPONENTIAL_LOSS, RELATIVE_SQUARED_LOSS, SQUARED_LOG_LOSS } from './restricted-domain.ts';
import { EXPECTILE_LOSS, HUBER_LOSS, LOG_COSH_LOSS, POWER_LOSS, SQUARED_LOSS } from './smooth-convex.ts';

/** Every named loss, in the order of menus. */
export const lossCatalog: readonly LossDefinition[] = [
  SQUARED_LOSS,
  ABSOLUTE_LOSS,
  ZERO_ONE_LOSS,
  UCSD_LOSS,
  OINK_LOSS,
  NEVER_OVER_LOSS,
  EXPONENTIAL_LOSS,
  QUANTILE_LOSS,
  EXPECTILE_LOSS,
  HUBER_LOSS,
  TUKEY_LOSS,
  CAUCHY_LOSS,
  LOG_COSH_LOSS,
  POWER_LOSS,
  WORST_CASE_LOSS,
  EPSILON_INSENSITIVE_LOSS,
  SQUARED_LOG_LOSS,
  RELATIVE_SQUARED_LOSS,
  CROSS_ENTROPY_LOSS,
];
