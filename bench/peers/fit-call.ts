// Times the library's `fit` on the columns in a file. Arguments: path, row count, call count, loss.
import { readFileSync } from 'node:fs';
import { fit } from '../../src/library/fit.ts';
import type { FitTimings } from './fit.ts';

const [path, rowCountText, callCountText, loss] = process.argv.slice(2);
const rowCount = Number(rowCountText);
const values = new Float64Array(readFileSync(path).buffer);
const [response, ...columns] = Array.from({ length: values.length / rowCount }, (_, column) =>
  values.subarray(column * rowCount, (column + 1) * rowCount),
);
const predictors = Object.fromEntries(columns.map((column, index) => [`x${index + 1}`, column]));

const calls = Array.from({ length: Number(callCountText) }, () => {
  const [startUsage, startKilobytes] = [process.cpuUsage(), process.resourceUsage().maxRSS];
  const { coefficients } = fit(response, predictors, loss);
  const { user, system } = process.cpuUsage(startUsage);
  return {
    coefficients,
    cpuMs: (user + system) / 1000,
    addedMegabytes: (process.resourceUsage().maxRSS - startKilobytes) / 1000,
  };
});
const timings: FitTimings = {
  cpuMs: calls.map(({ cpuMs }) => cpuMs),
  coefficients: calls[0].coefficients.map(({ value }) => value),
  addedMegabytes: calls[0].addedMegabytes,
};
console.log(JSON.stringify(timings));
