import { multiplyAbsorbing } from '../../numeric/elementary.ts';
import { computeUlp } from '../../numeric/rounding.ts';
import { compile, createConditional, type Compiled } from './compile.ts';
import { BINARY_OPERATIONS, COMPARISONS, UNARY_OPERATIONS } from './operations.ts';
import { usesName, type Expression } from './syntax.ts';

/** The derivative to use at a corner: 0 if that lies between the one-sided derivatives, and otherwise their mean. */
function selectSubgradient(left: number, right: number): number {
  return Math.min(left, right) <= 0 && 0 <= Math.max(left, right) ? 0 : (left + right) / 2;
}

/** Forward-mode differentiation: each closure returns its value and leaves its derivative here. */
class Differentiator {
  /** The derivative of what was last evaluated, as the variable rate in `direction`. */
  derivative = 0;
  direction = 1;
  /** Set where the evaluation met a corner, so that the other direction may differ. */
  isAtCorner = false;
  private readonly names: readonly string[];
  private readonly variable: string;

  constructor(names: readonly string[], variable: string) {
    this.names = names;
    this.variable = variable;
  }

  compile(node: Expression): Compiled {
    if (node.kind === 'number' || node.kind === 'string' || node.kind === 'name' || !usesName(node, this.variable)) {
      const [value, rate] = [compile(node, this.names), Number(node.kind === 'name' && node.name === this.variable)];
      return (variables) => {
        this.derivative = rate * this.direction;
        return value(variables);
      };
    }
    if (node.kind === 'choice')
      return createConditional(this.compile(node.test), this.compile(node.yes), this.compile(node.no));
    return node.kind === 'unary' ? this.compileUnary(node) : this.compileBinary(node);
  }

  private compileScaling(operand: Compiled, divisor: number): Compiled {
    return (variables) => {
      const x = operand(variables);
      this.derivative /= divisor;
      return x / divisor;
    };
  }

  private compileUnary(node: Extract<Expression, { kind: 'unary' }>): Compiled {
    const [{ value, derivative, breaks }, operand] = [UNARY_OPERATIONS[node.operation], this.compile(node.operand)];
    const isAbsolute = node.operation === 'abs';
    if (node.operation === 'negate') return this.compileScaling(operand, -1);
    if (node.operation === 'square') {
      return (variables) => {
        const x = operand(variables);
        this.derivative = multiplyAbsorbing(this.derivative, 2 * x);
        return x * x;
      };
    }
    return (variables) => {
      const x = operand(variables);
      const result = value(x);
      if (x !== 0 || breaks !== 'corner') this.derivative = multiplyAbsorbing(this.derivative, derivative(x, result));
      else {
        this.isAtCorner = true;
        this.derivative = isAbsolute ? Math.abs(this.derivative) : this.derivative * derivative(x, result);
      }
      return result;
    };
  }

  private compileBinary(node: Extract<Expression, { kind: 'binary' }>): Compiled {
    const [{ value, derivative, breaks }, left, right] = [
      BINARY_OPERATIONS[node.operation],
      this.compile(node.left),
      this.compile(node.right),
    ];
    const isComparison = Object.hasOwn(COMPARISONS, node.operation);
    if (node.operation === '/' && node.right.kind === 'number') return this.compileScaling(left, node.right.value);
    if (node.operation === '-' && node.left.kind === 'name' && node.right.kind === 'name') {
      const difference = compile(node, this.names);
      const rate = Number(node.left.name === this.variable) - Number(node.right.name === this.variable);
      return (variables) => {
        this.derivative = rate * this.direction;
        return difference(variables);
      };
    }
    return (variables) => {
      const a = left(variables);
      const derivativeA = this.derivative;
      const b = right(variables);
      const isTie = a === b && breaks !== undefined;
      if (isTie) this.isAtCorner = true;
      // At a tie, a comparison comes out as it would just past it.
      const result = isTie && isComparison ? value(derivativeA, this.derivative) : value(a, b);
      this.derivative = derivative(a, b, derivativeA, this.derivative, result);
      return result;
    };
  }
}

/** The derivative of an expression in the first of `names`, by automatic differentiation. */
export function compileDerivative(
  expression: Expression,
  names: readonly string[],
): (variables: Float64Array) => number {
  const state = new Differentiator(names, names[0]);
  const evaluate = state.compile(expression);
  const computeDirectional = (direction: number, variables: Float64Array): number => {
    state.direction = direction;
    return Number.isNaN(evaluate(variables)) ? NaN : direction * state.derivative;
  };
  // The chain rule gives 0 × ∞ at the corner of sqrt((y − h)²), but not just beside it.
  const computeOneSided = (direction: number, variables: Float64Array): number => {
    const derivative = computeDirectional(direction, variables);
    if (!Number.isNaN(derivative)) return derivative;
    const neighbor = variables.slice();
    neighbor[0] += direction * Math.max(computeUlp(neighbor[0]), 1e-100);
    return computeDirectional(direction, neighbor);
  };
  return (variables) => {
    state.isAtCorner = false;
    const derivative = computeDirectional(1, variables);
    if (!state.isAtCorner) return derivative;
    const [left, right] = [computeOneSided(-1, variables), computeOneSided(1, variables)];
    // At the end of a domain only one side has a derivative.
    return selectSubgradient(Number.isNaN(left) ? right : left, Number.isNaN(right) ? left : right);
  };
}
