import { ignoreProgress, type Progress } from '../common/progress.ts';
import { Refusal } from '../common/refusal.ts';
import type { Features } from './features.ts';
import type { Loss, Minimum } from './loss.ts';
import type { Population } from './population.ts';
import { Sample } from './sample/sample.ts';
import { findMinimum } from './solvers/minimize.ts';
import type { Objective } from './solvers/minimum.ts';

/** R(h): the mean of a loss over a sample, or its expectation over a distribution. */
export class Risk implements Objective {
  /** For a function R(h), a single value that the loss ignores. */
  readonly population: Population;
  private minimum: Minimum | undefined;
  readonly loss: Loss;

  constructor(loss: Loss, population: Population | undefined) {
    this.loss = loss;
    if (loss.usesData && !population) {
      throw new Refusal(
        'call',
        'no-data',
        `${loss.text} needs data or a distribution. Only a formula without y needs neither.`,
      );
    }
    this.population = loss.usesData && population ? population : new Sample(Float64Array.of(0));
  }

  evaluate(h: number): number {
    const { loss, population } = this;
    return loss.computeRisk ? loss.computeRisk(population, h) : this.computeMean(h, loss.value);
  }

  evaluateDerivative(h: number): number {
    const { loss, population } = this;
    return (
      (loss.computeRiskDerivative ? loss.computeRiskDerivative(population, h) : this.computeMean(h, loss.derivative)) +
      0
    );
  }

  computeMean(h: number, f: (h: number, y: number) => number): number {
    const features: Features = this.loss.getFeatures?.(h) ?? { breakpoints: [h] };
    return this.population.computeExpectation((y) => f(h, y), features);
  }

  minimize(progress: Progress = ignoreProgress): Minimum {
    return (this.minimum ??= findMinimum(this, progress));
  }
}
