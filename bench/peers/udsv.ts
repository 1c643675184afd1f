import { createReadStream } from 'node:fs';
import quickselect from 'quickselect';
import { inferSchema, initParser } from 'udsv';

const [path, ...names] = process.argv.slice(2);

function summarize(values: Float64Array) {
  const count = values.length;
  let [sum, squares] = [0, 0];
  for (let index = 0; index < count; index++) sum += values[index];
  const mean = sum / count;
  for (let index = 0; index < count; index++) squares += (values[index] - mean) ** 2;
  const half = count >> 1;
  quickselect(values, half);
  let lowerMedian = count % 2 === 1 ? values[half] : -Infinity;
  for (let index = 0; index < half; index++) if (values[index] > lowerMedian) lowerMedian = values[index];
  return { count, mean, variance: squares / count, median: (lowerMedian + values[half]) / 2 };
}

// Streams the file, keeps no row, and converts only the cells in use.
const columns = names.map((name) => ({ name, position: 0, count: 0, values: new Float64Array(1 << 16) }));
const onRow = (row: string[]) => {
  for (const column of columns) {
    const cell = row[column.position];
    if (cell === '') continue;
    if (column.count === column.values.length) {
      const previous = column.values;
      (column.values = new Float64Array(2 * column.count)).set(previous);
    }
    column.values[column.count++] = +cell;
  }
};
let parser;
for await (const chunk of createReadStream(path, { encoding: 'utf8' })) {
  if (!parser) {
    const schema = inferSchema(chunk, { encl: '"' });
    for (const column of columns) column.position = schema.cols.findIndex(({ name }) => name === column.name);
    parser = initParser(schema);
  }
  parser.chunk(chunk, parser.stringArrs, onRow);
}
parser?.end();
console.log(JSON.stringify(columns.map(({ values, count }) => summarize(values.subarray(0, count)))));
