// Imported on demand. A named export lets the bundler drop the rest of each package.
export { unzipSync, zipSync } from 'fflate';
export { default as readXlsxFile } from 'read-excel-file/universal';
