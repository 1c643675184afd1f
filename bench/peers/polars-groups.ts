import pl from 'nodejs-polars';

const column = pl.col('ms');
const count = column.count().cast(pl.Float64);
const variance = column.var().mul(count.sub(1)).div(count).fillNull(0);
const groups = pl
  .scanCSV(process.argv[2])
  .filter(pl.col('status').eq(200))
  .groupBy('route')
  .agg(count.alias('count'), column.mean().alias('mean'), variance.alias('variance'), column.median().alias('median'))
  .sort('route')
  .collectSync();
process.stdout.write(groups.writeJSON({ format: 'json' }));
