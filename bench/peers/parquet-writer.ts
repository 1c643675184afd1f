import pl from 'nodejs-polars';

pl.readCSV(process.argv[2]).writeParquet(process.argv[3], { compression: 'snappy' });
