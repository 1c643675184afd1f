// With no imports here, the bundler writes these numbers straight into the loops that use them.

export const NUMBER = 0;
export const MISSING = 1;
export const TEXT = 2;
/** A number, but only under the other decimal separator. */
export const OTHER_SEPARATOR = 3;
export type CellKind = typeof NUMBER | typeof MISSING | typeof TEXT | typeof OTHER_SEPARATOR;

/** The shape of a number. `AMBIGUOUS` is `1.234` or `1,234`, whose separator could also group thousands. */
export const INTEGER = 0;
export const AMBIGUOUS = 1;
export const FRACTIONAL = 2;
export const ROUNDED = 3;

/** This many digits fit into 32 bits. */
export const MAX_SHORT_DIGIT_COUNT = 9;
/** A double holds every power of ten up to this one. */
export const MAX_EXACT_POWER = 22;
/** Up to this power of ten, products and their rounding errors neither overflow nor underflow. */
export const MAX_POWER = 200;
