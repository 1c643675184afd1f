import assert from 'node:assert/strict';
import { DataDocument } from '../../../../src/io/document/document.ts';
import { defineReadTests, type Columns, type Example } from '../support.ts';

const createExamples = (sources: Record<string, string>): Example[] =>
  Object.entries(sources).map(([title, text]) => [title, text, [1, 2.5, 30]]);

describe('an array in code', () => {
  defineReadTests(
    createExamples({
      Python: 'x1: list[float] = [1, 2.5, 3_0,]  # 4 more',
      'a tuple': 'x = (1, 2.5, 30)',
      'a set': 'x = {1, 2.5, 30}',
      NumPy: 'x = np.array([1, 2.5, 30], dtype=np.float32).reshape(3, 1)',
      pandas: 's = pd.Series([1, 2.5, None, 30], name="p99")',
      'pandas with an index': 's = pd.Series([1, 2.5, 30], index=[7, 8, 9])',
      PyTorch: "tensor([ 1.0000,  2.5000, 30.0000], device='cuda:0')",
      TensorFlow: '<tf.Tensor: shape=(3,), dtype=float32, numpy=array([ 1. ,  2.5, 30. ], dtype=float32)>',
      'a call around it': 'print(statistics.mean([1, 2.5, 30]))',
      'a call alone': 'mean(1, 2.5, 30)',
      'a spreadsheet': '=AVERAGE(1, 2.5, 30)',
      JavaScript: 'const x2 = [1, /* 9 */ 2.5, // 8\n  30];',
      TypeScript: 'const x: Array<number> = new Float64Array([1, 2.5, 0x1e]);',
      Node: 'Float64Array(3) [ 1, 2.5, 30 ]',
      Chrome: '(3) [1, 2.5, 30]',
      R: 'x.1 <- c(1L, 2.5, NA, 3e1)',
      'R with names': 'c(a1 = 1, b2 = 2.5, "c 3" = 30)',
      Java: 'double[] x = new double[] {1d, 2.5f, 30L};',
      'a Java list': 'List<Double> x = Arrays.asList(1.0, 2.5, 30.0);',
      'a Java stream': 'DoubleStream.of(1, 2.5, 30).sum();',
      C: 'static const float x[3] = {1.f, 2.5F, 30u};',
      'C++': "std::array<double, 3> x{{1, 2.5, 3'0}};",
      'a C++ vector': 'std::vector<double> v2 {1, 2.5, 30};',
      'C#': 'var x = new List<decimal> { 1m, 2.5M, 30m };',
      Rust: 'let x: [f64; 3] = [1f64, 2.5_f64, 30.];',
      'a Rust vector': "let x: &'a Vec<f32> = vec![1.0, 2.5, 30.0];",
      Go: 'x := [3]float64{1, 2.5, 30}',
      Julia: 'x = Float32[1, 2.5f0, 30]',
      MATLAB: 'x = [1 2.5 ...\n  30]; % 4 5',
      'a MATLAB column': "x = [1; 2.5; 30]';",
      Swift: 'let x: [Double] = [1, 2.5, 30]',
      Kotlin: 'val x = doubleArrayOf(1.0, 2.5, 30.0)',
      Scala: 'val x = Seq[Double](1, 2.5, 30)',
      PHP: '$x = array(1, 2.5, 30);',
      Perl: 'my @x = (1, 2.5, 30);',
      Bash: 'x=(1 2.5 30)',
      PowerShell: '$x = @(1, 2.5, 30)',
      Lua: 'x = {1, 2.5, -- 9 of them\n 30}',
      Fortran: 'real(8) :: x(3) = (/ 1.0d0, 2.5_dp, 3.0d1 /)',
      OCaml: 'let x = [|1.; 2.5; 30.|]',
      Lisp: "(def x '(1 2.5 30))",
      SQL: 'SELECT ARRAY[1, 2.5, 30]',
      LaTeX: '$\\{1, 2.5, 30\\}$',
      YAML: 'x: [1, 2.5, 30]',
      'a docstring above it': '"""It\'s not [8, 9]\nor (7, 6)"""\nx = [1, 2.5, 30]',
      'a block below it': 'x = [1, 2.5, 30];\nif (y) { return 0; }',
      strings: "x = ['1', \"2.5\", '30']",
      'a dictionary': "x = {'a1': 1, 'b2': 2.5, 'c3': 30}",
    }),
  );

  defineReadTests([
    ['has its signs', 'x = [1, -2, - 3, +4, (-5)]', [1, -2, -3, 4, -5]],
    ['has its signs in MATLAB', 'x = [1 -2 +3]', [1, -2, 3]],
    ['is separated by its commas', 'x = [1,200,300]', [1, 200, 300]],
    ['has its name', 'waits = [1, 2]\nb = [3, 4]\n', { waits: [1, 2], b: [3, 4] }],
    ['has its key', "d = {'a': [1, 2], 'b': [3, 4]}", { a: [1, 2], b: [3, 4] }],
    ['has its argument', 'data.frame(a = c(1, 2), b = c(3, 4))', { a: [1, 2], b: [3, 4] }],
    ['has the columns of a matrix', 'm = [[1, 2],\n     [3, 4]]', { 'm[][0]': [1, 3], 'm[][1]': [2, 4] }],
    ['has the fields of records', "r = [{'n': 'a1', 'ms': 1}, {'n': 'b', 'ms': 3}]", { ms: [1, 3] }],
    ['has the fields of objects', 'const r = [{ id: 7, ms: 1 }, { id: 8, ms: 3 }];', { id: [7, 8], ms: [1, 3] }],
    ['has the numbers of labeled pairs', "r = [('a', 1), ('b', 3)]", [1, 3]],
    ['skips what is infinite', "x = [1, 2, 3, float('inf'), np.nan]", [1, 2, 3], /skipped 1/],
    ['says that it ignores a factor', 'x = np.array([1, 2]) * 10', [1, 2], /without/],
    ['is refused with a fraction', 'x = [1/2, 3]', /"1\/2" on line 1/],
    ['is refused with a spaced fraction', 'x = [1 / 2, 3, 4]', /expression/],
    ['is refused with a difference', 'x = [5 - 2 3]', /expression/],
    ['is refused with a power', 'x = [10**3, 2, 3]', /expression/],
    ['is refused with a call', 'x = [1, 2, 3, sqrt(4)]', /expression/],
    ['is refused with a variable', 'x = [1, 2, 3, y2]', /y2/],
    ['is refused with a range', 'x <- c(1:10, 20)', /expression/],
    ['is refused with a bare range', 'x = 1:10', /expression|No numbers/],
    ['is refused as a call for a range', 'x = range(1, 10)', /expression|No numbers/],
    ['is refused as a call for steps', 'np.linspace(0, 1, 50)', /expression|No numbers/],
    ['is refused as a comprehension', 'x = [i * 2 for i in range(10)]', /expression|No numbers/],
    ['is refused where repeated', 'x = [5] * 100', /expression/],
    ['is refused where repeated in Rust', 'let x = vec![0.5; 100];', /expression/],
    ['is refused with complex numbers', 'x = [1+2j, 3+4j]', /expression|No numbers/],
    ['is refused where it is not closed', 'x = [1, 2,\n3', /never closed/],
  ]);
});

describe('a printed array', () => {
  defineReadTests([
    ...createExamples({
      NumPy: '[ 1.   2.5\n 30. ]',
      'NumPy’s repr': 'Out[7]: array([ 1. ,  2.5, nan,\n       30. ])',
      'NumPy’s scalars': '[np.float64(1.0), np.float64(2.5), np.int64(30)]',
      'NumPy’s column': '[[ 1. ]\n [ 2.5]\n [30. ]]',
      'a session': '>>> x[0:3]\n[1, 2.5, 30]',
      R: '> head(x, 3)\n [1]  1.0  2.5\n [3] 30.0',
      'R in a report': '## [1]  1.0  2.5 30.0',
      'R’s reprex': '#> [1]  1.0  2.5 30.0',
      Julia: '3-element Vector{Float64}:\n  1.0\n  2.5\n 30.0',
      'old Julia': 'julia> x\n3-element Array{Float64,1}:\n  1.0\n  2.5\n 30.0',
      MATLAB: 'x =\n\n    1.0000    2.5000   30.0000\n',
      'MATLAB, wrapped': 'x =\n\n  Columns 1 through 2\n\n    1.0000    2.5000\n\n  Column 3\n\n   30.0000\n',
      'MATLAB, scaled': 'x =\n\n   1.0e+02 *\n\n    0.0100    0.0250    0.3000\n',
      PHP: 'Array\n(\n    [0] => 1\n    [1] => 2.5\n    [2] => 30\n)',
      Polars: "shape: (3,)\nSeries: 'a' [f64]\n[\n\t1.0\n\t2.5\n\t30.0\n]",
    }),
    [
      'has missing-value codes detected after MATLAB’s common factor is applied',
      'x =\n\n   1.0e+04 *\n\n    0.0012   0.0015   -0.9999   0.0013   -0.9999   0.0011   0.0014\n',
      [12, 15, 13, 11, 14],
      /took -9999 for a missing-value code/,
    ],
    ['is refused where NumPy shortens it', '[   0    1    2 ... 9997 9998 9999]', /shortened/],
    ['is refused where NumPy shortens its rows', 'array([[1, 2],\n       ...,\n       [3, 4]])', /shortened.*line 2/],
    ['is refused where Node shortens it', '[\n  1, 2,\n  ... 98 more items\n]', /shortened/],
    ['has no numbers as R’s strings', '[1] "a" "b"', /No numbers/],
    ['is refused where Julia shortens it', '99-element Vector{Int64}:\n 1\n 2\n ⋮\n 9\n 8\n 7', /shortened/],
    [
      'is refused where R shortens it',
      ' [1] 1 2 3\n [ reached getOption("max.print") -- omitted 9 entries ]',
      /shortened/,
    ],
  ]);
});

describe('the arrays that get a lens', () => {
  const findArrays = (text: string, fileName: string) =>
    Object.fromEntries(
      new DataDocument(text, { fileName })
        .findArrayLiterals(2)
        .map(({ column }) => [column.name, [...column.getNumbers().values]]),
    );
  const examples: [title: string, text: string, fileName: string, expected: Columns][] = [
    [
      'follow a comment opener in a template string',
      'const glob = `${dir}/*.ts\n`;\nconst x = [1, 2];',
      'a.ts',
      { x: [1, 2] },
    ],
    [
      'follow a comment opener in a regular expression',
      "s.replace(/\\/*$/, '').split(/[/*]/);\nconst x = [1, 2];",
      'a.js',
      { x: [1, 2] },
    ],
    ['follow a glob in a shell script', 'ls /*\nx=(1 2)', 'a.sh', { x: [1, 2] }],
    ['include a private field', 'class A {\n  #samples = [1, 2];\n}', 'a.js', { '#samples': [1, 2] }],
    [
      'include a name that ends in size or index',
      'file_size = [1, 2, 3, 4, 5]\nkernel_size = [3, 3]',
      'a.py',
      { file_size: [1, 2, 3, 4, 5] },
    ],
    [
      'take their names from a multiple assignment',
      'a, n, b = [1, 2], 7, np.array([3, 4])',
      'a.py',
      { a: [1, 2], b: [3, 4] },
    ],
    ['read a leading zero as octal in C', 'int x[] = {010, -017u, 0, 9};', 'a.c', { x: [8, -15, 0, 9] }],
    ['read a leading zero as decimal in R', 'x <- c(010, 9)', 'a.R', { x: [10, 9] }],
  ];
  for (const [title, text, fileName, expected] of examples)
    it(title, () => assert.deepEqual(findArrays(text, fileName), expected));
});
