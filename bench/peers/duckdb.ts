import { DuckDBInstance } from '@duckdb/node-api';

const [path, ...names] = process.argv.slice(2);

const connection = await (await DuckDBInstance.create(':memory:', { threads: '1' })).connect();
const expressions = names.map((name) => `count(${name}), avg(${name}), var_pop(${name}), median(${name})`);
const [row] = (await connection.runAndReadAll(`SELECT ${expressions} FROM read_csv($1)`, [path])).getRows();
const columns = names.map((_, index) => {
  const [count, mean, variance, median] = row.slice(4 * index).map(Number);
  return { count, mean, variance, median };
});
console.log(JSON.stringify(columns));
