// Arithmetic on columns, a block of rows at a time, so that intermediate results stay in the processor's cache.
import { BINARY_OPERATIONS, COMPARISONS, type BinaryName } from '../core/formula/operations.ts';
import { MAX_BLOCK_SIZE } from '../numeric/blocks.ts';

/** The values of the rows from `start` to `end`. They are valid until the next call. */
export type ReadBlock = (start: number, end: number) => Float64Array;

/** One number per row, or one number for all rows. NaN marks a missing operand. */
export type Operand = ReadBlock | number;

type Operation = (a: number, b: number) => number;
type ApplyToBlock = (left: Float64Array, right: Float64Array, result: Float64Array) => void;

export function createOperand(values: Float64Array): ReadBlock {
  return (start, end) => values.subarray(start, end);
}

function createBlockReader(operand: Operand): ReadBlock {
  if (typeof operand !== 'number') return operand;
  const block = new Float64Array(MAX_BLOCK_SIZE).fill(operand);
  return () => block;
}

/** Reads blocks that `fill` computes. */
function createComputedOperand(fill: (result: Float64Array, start: number, end: number) => void): ReadBlock {
  const block = new Float64Array(MAX_BLOCK_SIZE);
  return (start, end) => {
    const result = block.subarray(0, end - start);
    fill(result, start, end);
    return result;
  };
}

export function applyOperation(
  operation: Operation,
  left: Operand,
  right: Operand,
  createPass = createGeneralPass,
): Operand {
  if (typeof left === 'number' && typeof right === 'number') return operation(left, right);
  const [readLeft, readRight] = [left, right].map(createBlockReader);
  const apply = createPass(operation);
  return createComputedOperand((result, start, end) => apply(readLeft(start, end), readRight(start, end), result));
}

/** A predicate has few outcomes, and looking one up is several times faster than a call. */
export function applyBinary(name: BinaryName, left: Operand, right: Operand): Operand {
  const isLogical = name === '&&' || name === '||';
  const createPass = name in COMPARISONS ? createComparisonPass : isLogical ? createLogicalPass : createGeneralPass;
  return applyOperation(BINARY_OPERATIONS[name].value, left, right, createPass);
}

export function applyChoice(test: Operand, yes: Operand, no: Operand): Operand {
  if (typeof test === 'number') return test === 0 ? no : yes;
  const readers = [test, yes, no].map(createBlockReader);
  return createComputedOperand((result, start, end) => {
    const [conditions, ifTrue, ifFalse] = readers.map((read) => read(start, end));
    for (let index = 0; index < result.length; index++)
      result[index] = Number.isNaN(conditions[index]) ? NaN : conditions[index] === 0 ? ifFalse[index] : ifTrue[index];
  });
}

function createGeneralPass(operation: Operation): ApplyToBlock {
  return (left, right, result) => {
    for (let index = 0; index < result.length; index++) {
      const a = left[index];
      const b = right[index];
      // NaN ** 0 is 1, which would turn a missing cell into a value.
      result[index] = Number.isNaN(a) || Number.isNaN(b) ? NaN : operation(a, b);
    }
  };
}

function createComparisonPass(compare: Operation): ApplyToBlock {
  const outcomes = Float64Array.of(NaN, compare(0, 1), compare(1, 0), compare(0, 0));
  return (left, right, result) => {
    for (let index = 0; index < result.length; index++)
      result[index] = outcomes[+(left[index] <= right[index]) + 2 * +(left[index] >= right[index])];
  };
}

function createLogicalPass(connect: Operation): ApplyToBlock {
  const truthValues = [NaN, 1, 0];
  const outcomes = Float64Array.from(truthValues.flatMap((a) => truthValues.map((b) => connect(a, b))));
  return (left, right, result) => {
    for (let index = 0; index < result.length; index++)
      result[index] = outcomes[3 * getTruthIndex(left[index]) + getTruthIndex(right[index])];
  };
}

/** 0 for NaN, 2 for zero and otherwise 1. */
function getTruthIndex(value: number): number {
  return +(Math.abs(value) >= 0) + +(Math.abs(value) <= 0);
}
