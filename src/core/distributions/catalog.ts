import type { Interval } from '../../numeric/interval.ts';
import type { DistributionDeclaration } from './distribution.ts';
import {
  createBeta,
  createBinomial,
  createExponential,
  createGamma,
  createLognormal,
  createNormal,
  createPareto,
  createPoisson,
  createStudentT,
  createUniform,
} from './families.ts';

/** Outside this range, most of a gamma or beta distribution rounds to a single double. */
const SHAPE_RANGE: Interval = { low: 1e-3, high: 1e12 };

/** At this limit, the probability table of a discrete distribution has about two million entries. */
const MAX_COUNT = 1e9;

export const DISTRIBUTION_CATALOG: readonly DistributionDeclaration[] = [
  {
    name: 'normal',
    title: 'Normal',
    summary: 'Symmetric, with very light tails.',
    parameters: [
      { name: 'mean', meaning: 'the mean', kind: 'number', example: 0 },
      { name: 'sd', meaning: 'the standard deviation', kind: 'positive', example: 1 },
    ],
    create: ({ mean, sd }) => createNormal(mean, sd),
  },
  {
    name: 'uniform',
    title: 'Uniform',
    summary: 'Constant density between two bounds.',
    parameters: [
      { name: 'min', meaning: 'the lower bound', kind: 'number', example: 0 },
      { name: 'max', meaning: 'the upper bound', kind: 'number', example: 10 },
    ],
    create: ({ min, max }) => createUniform(min, max),
  },
  {
    name: 'exponential',
    title: 'Exponential',
    summary: 'The waiting time for an event that occurs at a constant rate.',
    parameters: [{ name: 'rate', meaning: 'the reciprocal of the mean', kind: 'positive', example: 1 }],
    create: ({ rate }) => createExponential(rate),
  },
  {
    name: 'lognormal',
    title: 'Log-normal',
    summary: 'A value whose logarithm is normal, like many incomes and latencies.',
    parameters: [
      { name: 'mu', meaning: 'the mean of log y', kind: 'number', example: 0, range: { low: -300, high: 300 } },
      { name: 'sigma', meaning: 'the standard deviation of log y', kind: 'positive', example: 0.75 },
    ],
    create: ({ mu, sigma }) => createLognormal(mu, sigma),
  },
  {
    name: 'gamma',
    title: 'Gamma',
    summary: 'The waiting time for several events: positive and skewed, with a light tail.',
    parameters: [
      { name: 'shape', meaning: 'the number of events', kind: 'positive', example: 2, range: SHAPE_RANGE },
      { name: 'rate', meaning: 'events per unit', kind: 'positive', example: 1 },
    ],
    create: ({ shape, rate }) => createGamma(shape, rate),
  },
  {
    name: 'beta',
    title: 'Beta',
    summary: 'A proportion between 0 and 1, from bell-shaped to U-shaped.',
    parameters: [
      { name: 'a', meaning: 'larger values move the mean toward 1', kind: 'positive', example: 2, range: SHAPE_RANGE },
      { name: 'b', meaning: 'larger values move the mean toward 0', kind: 'positive', example: 5, range: SHAPE_RANGE },
    ],
    create: ({ a, b }) => createBeta(a, b),
  },
  {
    name: 'student_t',
    title: 'Student’s t',
    summary: 'Symmetric with heavy tails. Its variance is infinite up to df = 2, and it has no mean up to df = 1.',
    parameters: [
      { name: 'df', meaning: 'degrees of freedom', kind: 'positive', example: 3, range: { low: 0.01, high: 1e12 } },
    ],
    create: ({ df }) => createStudentT(df),
  },
  {
    name: 'pareto',
    title: 'Pareto',
    summary: 'A power-law tail. Its variance is infinite up to shape = 2, and its mean up to shape = 1.',
    parameters: [
      { name: 'shape', meaning: 'the tail index', kind: 'positive', example: 3, range: { low: 0.01, high: 1e9 } },
      { name: 'scale', meaning: 'the lower bound', kind: 'positive', example: 1 },
    ],
    create: ({ shape, scale }) => createPareto(shape, scale),
  },
  {
    name: 'binomial',
    title: 'Binomial',
    summary: 'The number of successes in n trials.',
    parameters: [
      { name: 'n', meaning: 'the number of trials', kind: 'count', example: 10, range: { low: 1, high: MAX_COUNT } },
      { name: 'p', meaning: 'the probability of success', kind: 'probability', example: 0.3 },
    ],
    create: ({ n, p }) => createBinomial(n, p),
  },
  {
    name: 'poisson',
    title: 'Poisson',
    summary: 'The number of events in a period, when they occur at a constant rate.',
    parameters: [
      {
        name: 'mean',
        meaning: 'the expected count',
        kind: 'positive',
        example: 4,
        range: { low: 1e-150, high: MAX_COUNT },
      },
    ],
    create: ({ mean }) => createPoisson(mean),
  },
];
