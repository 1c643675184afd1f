import { formatSuggestion } from '../../common/suggest.ts';
import { BINARY_OPERATIONS, UNARY_OPERATIONS } from './operations.ts';
import { parseFormula } from './parser.ts';
import { simplify } from './simplify.ts';
import { findVariables, type Expression } from './syntax.ts';
import { createFormulaRefusal } from './tokens.ts';

/** Takes the values of the variables, in the order in which their names were given. */
export type Compiled = (variables: ArrayLike<number>) => number;

/** Turns an expression into nested closures. No text is ever run as code. */
export function compile(node: Expression, names: readonly string[]): Compiled {
  switch (node.kind) {
    case 'number': {
      const { value } = node;
      return () => value;
    }
    case 'string':
      return () => NaN;
    case 'name': {
      const index = names.indexOf(node.name);
      return (variables) => variables[index];
    }
    case 'unary': {
      const [{ value }, operand] = [UNARY_OPERATIONS[node.operation], compile(node.operand, names)];
      if (node.operation === 'negate') return (variables) => -operand(variables);
      if (node.operation === 'square') return (variables) => operand(variables) ** 2;
      return (variables) => value(operand(variables));
    }
    case 'binary':
      return compileBinary(node, names);
    case 'choice':
      return createConditional(compile(node.test, names), compile(node.yes, names), compile(node.no, names));
  }
}

/** A closure of its own for each common case saves an indirect call, which is most of the cost of a node. */
function compileBinary(
  { operation, left, right }: Extract<Expression, { kind: 'binary' }>,
  names: readonly string[],
): Compiled {
  if (operation === '-' && left.kind === 'name' && right.kind === 'name') {
    const [leftIndex, rightIndex] = [names.indexOf(left.name), names.indexOf(right.name)];
    return (variables) => variables[leftIndex] - variables[rightIndex];
  }
  const [{ value }, a, b] = [BINARY_OPERATIONS[operation], compile(left, names), compile(right, names)];
  if (right.kind === 'number') {
    const constant = right.value;
    return operation === '/' ? (variables) => a(variables) / constant : (variables) => value(a(variables), constant);
  }
  if (operation === '+') return (variables) => a(variables) + b(variables);
  if (operation === '-') return (variables) => a(variables) - b(variables);
  if (operation === '*') return (variables) => a(variables) * b(variables);
  return (variables) => value(a(variables), b(variables));
}

export function createConditional(test: Compiled, yes: Compiled, no: Compiled): Compiled {
  return (variables) => {
    const outcome = test(variables);
    if (Number.isNaN(outcome)) return NaN;
    return outcome === 0 ? no(variables) : yes(variables);
  };
}

/** The names in a formula that need a value. A `min` or `max` that is not called is one of them. */
export function findVariableNames(text: string): string[] {
  return findVariables(parseFormula(text, ['min', 'max'])).map(({ name }) => name);
}

/** A formula over the given names, and no others. */
export function compileFormula(text: string, names: readonly string[]): Compiled {
  const expression = parseFormula(text, names);
  const unknown = findVariables(expression).find(({ name }) => !names.includes(name));
  if (!unknown) return compile(simplify(expression), names);
  const hint = names.length > 0 ? formatSuggestion(unknown.name, names) || ` It may use ${names.join(', ')}.` : '';
  throw createFormulaRefusal(text, unknown, `"${unknown.name}" has no value in this formula.${hint}`);
}
