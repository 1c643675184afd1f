#!/usr/bin/env node
// Runs main.ts from the bytecode that the build saved, so that a short command does not wait for compilation.
// V8 ignores the bytecode of another version, and compiles the source instead.
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);
// An `import` of node:fs would load its streams and promises too.
const { readFileSync } = process.getBuiltinModule('node:fs');
const { Script } = process.getBuiltinModule('node:vm');

const filename = `${import.meta.dirname}/cli-main.js`;
const script = new Script(readFileSync(filename, 'utf8'), { filename, cachedData: readFileSync(`${filename}.cache`) });
(script.runInThisContext() as (require: NodeJS.Require) => void)(require);
