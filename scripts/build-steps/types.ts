import { join } from 'node:path';
import ts from 'typescript';
import { DIST_DIRECTORY, PROJECT_DIRECTORY } from '../tools/project.ts';

/** Writes the declarations of `entry`, and of the modules that those declarations import. */
export function writeTypes(entry: string): void {
  const { config } = ts.readConfigFile(join(PROJECT_DIRECTORY, 'tsconfig.json'), ts.sys.readFile);
  const options: ts.CompilerOptions = {
    ...ts.convertCompilerOptionsFromJson(config.compilerOptions, PROJECT_DIRECTORY).options,
    noEmit: false,
    noCheck: true,
    declaration: true,
    emitDeclarationOnly: true,
    types: [],
    lib: ['lib.es2023.d.ts'],
    rootDir: join(PROJECT_DIRECTORY, 'src'),
    outDir: join(DIST_DIRECTORY, 'types'),
  };
  const program = ts.createProgram([entry], options);
  const files = new Set([program.getSourceFile(entry)!]);
  for (const file of files) {
    program.emit(file, (path, text) => {
      ts.sys.writeFile(path, text);
      for (const { fileName } of ts.preProcessFile(text).importedFiles) {
        const { resolvedModule } = ts.resolveModuleName(fileName, file.fileName, options, ts.sys);
        if (!resolvedModule || resolvedModule.isExternalLibraryImport) {
          throw new Error(`The library's declarations import ${fileName}, which the package does not include.`);
        }
        files.add(program.getSourceFile(resolvedModule.resolvedFileName)!);
      }
    });
  }
}
