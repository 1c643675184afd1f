/** Told the share of a long job that is done, from 0 to 1. It may throw, which cancels the job. */
export type Progress = (fraction: number) => void;

export const ignoreProgress: Progress = () => undefined;
