import type { RiskContours } from '../../contours.ts';
import type { VectorDescentReport } from '../../descend.ts';
import type { FitReport } from '../../fit.ts';
import type { GroupedReport } from '../../minimize.ts';
import type { Scatter } from '../../scatter.ts';
import type { LossSettings } from '../settings.ts';

/** A position on the horizontal axis, with the row of the design matrix there: any coefficients give a line through these. */
export interface CurveNode {
  readonly x: number;
  /** Absent where a derived predictor is undefined. */
  readonly row?: readonly number[];
}

/** The response against its one numeric predictor or, where there are several, against the fitted values. */
export interface FitPlot extends Scatter {
  readonly xTitle: string;
  /** One for each level of a text predictor. Empty where x is the fitted value. */
  readonly curves: readonly (readonly CurveNode[])[];
}

export interface ResidualRow {
  /** Zero-based, in the whole table. */
  readonly row: number;
  readonly value: number;
  readonly fitted: number;
}

export interface FitPin {
  readonly pin: LossSettings;
  readonly label: string;
  /** Absent where the loss has no fit, or none on the axis of the response. */
  readonly coefficients?: readonly number[];
}

export interface FitViewReport {
  readonly fit: FitReport;
  readonly plot: FitPlot;
  /** Absent where h is not on the scale of the response. */
  readonly residuals?: Scatter & { readonly largest: readonly ResidualRow[] };
  readonly pins: readonly FitPin[];
  readonly groups?: GroupedReport<FitReport> & { readonly by: string };
  readonly descent?: VectorDescentReport;
  readonly contours?: RiskContours;
  /** The position of a column of the model, in which a row can be revealed. */
  readonly revealColumn?: number;
}
