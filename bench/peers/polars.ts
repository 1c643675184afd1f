import pl from 'nodejs-polars';

const [path, ...names] = process.argv.slice(2);

// A lazy scan parses only the selected columns.
const expressions = names.flatMap((name) => {
  const column = pl.col(name);
  return [column.count(), column.mean(), column.var(), column.median()].map((expression, index) =>
    expression.alias(name + index),
  );
});
const row = pl
  .scanCSV(path)
  .select(...expressions)
  .collectSync()
  .row(0);
const columns = names.map((_, index) => {
  const [count, mean, sampleVariance, median] = row.slice(4 * index).map(Number);
  return { count, mean, variance: (sampleVariance * (count - 1)) / count, median };
});
console.log(JSON.stringify(columns));
