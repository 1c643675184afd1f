import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';

/** In dependency order: each layer imports only from the layers before it. Every host may import all of them. */
const LAYERS = ['common', 'numeric', 'core', 'table', 'io', 'analysis', 'presentation', 'platform'];

/** For each host, the other hosts whose values or only whose types it may import. */
const HOSTS = {
  worker: {},
  library: {},
  cli: { values: ['library'] },
  extension: { types: ['worker'] },
  webview: { types: ['worker'] },
};

const NODE_DIRECTORIES = ['io/node', 'platform/node', 'cli'];
const NODE_GLOBALS = ['process', 'Buffer', 'require', 'global', 'setImmediate'];
const IO_GLOBALS = ['window', 'document', 'navigator', 'console', 'fetch'];

/** Restricts the imports and globals of `src/<directory>`. */
function createLayerConfig(directory) {
  const [layer] = directory.split('/');
  const { values = [], types = [] } = HOSTS[layer] ?? {};
  const order = [...LAYERS, ...Object.keys(HOSTS)];
  const allowed = [layer, ...LAYERS.slice(0, order.indexOf(layer)), ...values];
  const patterns = order
    .filter((other) => !allowed.includes(other))
    .map((other) => ({
      regex: `^(\\.\\./)+${other}/`,
      allowTypeImports: types.includes(other),
      message: `${layer} may not depend on ${other}.`,
    }));
  if (layer !== 'extension') patterns.push({ regex: '^vscode$', message: 'Only src/extension may import vscode.' });

  const isPure = LAYERS.includes(layer) && layer !== 'platform';
  const globals = isPure ? [...IO_GLOBALS] : [];
  if (!NODE_DIRECTORIES.includes(directory)) {
    patterns.push({ regex: '^node:', message: `Node's APIs are allowed only in ${NODE_DIRECTORIES.join(', ')}.` });
    globals.push(...NODE_GLOBALS);
  }
  return {
    files: [`src/${directory}/**/*.{ts,tsx}`],
    rules: {
      '@typescript-eslint/no-restricted-imports': ['error', { patterns }],
      'no-restricted-globals': globals.length > 0 ? ['error', ...globals] : 'off',
    },
  };
}

export default defineConfig(
  { ignores: ['dist', '.cache', '.vscode-test', 'media/samples', 'test/**/fixtures'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  { rules: { eqeqeq: 'error', 'no-eval': 'error', 'no-new-func': 'error' } },
  {
    files: ['src/**/*.{ts,tsx}'],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
    },
  },
  {
    files: ['test/**'],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector: 'ExpressionStatement > CallExpression[callee.object.name="fc"][callee.property.name="assert"]',
          message: 'fc.assert returns a promise. Return or await it, or the test cannot fail.',
        },
      ],
    },
  },
  // A subdirectory comes last, so that it overrides its layer.
  [...LAYERS, ...Object.keys(HOSTS), 'io/node', 'platform/node'].map(createLayerConfig),
);
