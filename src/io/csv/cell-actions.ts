// With no imports here, the bundler writes these numbers straight into the loops that use them.

// Bit flags for what to do at a cell. A cell with none is skipped.
export const PARSE_NUMBER = 1;
export const RECORD_SPAN = 2;
/** The row is irregular unless this cell starts like a number. */
export const REQUIRE_NUMBER = 4;
/** The row is irregular if this cell starts with one of `irregularPrefixes`, or ends like "total". */
export const CHECK_LABEL = 8;
export const REQUIRE_FILLED = 16;
/** Applies `CHECK_LABEL` to a cell that starts with a digit too, as a header of years does. */
export const CHECK_NUMERIC_NAME = 32;
export const ANY_CHECK = REQUIRE_NUMBER | CHECK_LABEL | REQUIRE_FILLED;

/** An offset that marks a row which the fused scanner does not read. */
export const IRREGULAR = -1;
