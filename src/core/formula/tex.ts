import type { BinaryName, UnaryName } from './operations.ts';
import { PRECEDENCE, INFIX_PRECEDENCES } from './parser.ts';
import { GREEK_LETTERS, type Expression } from './syntax.ts';

// prettier-ignore
const OPERATOR_SYMBOLS: Partial<Record<BinaryName, string>> = {
  '<=': '\\le', '>=': '\\ge', '==': '=', '!=': '\\ne', '&&': '\\text{ and }', '||': '\\text{ or }',
};

const DELIMITERS: Partial<Record<UnaryName, readonly [string, string]>> = {
  abs: ['\\left|', '\\right|'],
  sqrt: ['\\sqrt{', '}'],
  cbrt: ['\\sqrt[3]{', '}'],
  floor: ['\\left\\lfloor ', '\\right\\rfloor '],
  ceil: ['\\left\\lceil ', '\\right\\rceil '],
};

const parenthesize = (tex: string): string => `\\left(${tex}\\right)`;

function getPrecedence(node: Expression): number {
  if (node.kind === 'choice') return PRECEDENCE.choice;
  if (node.kind === 'binary') return INFIX_PRECEDENCES.get(node.operation) ?? PRECEDENCE.atom;
  if (node.kind === 'number') return String(node.value).includes('e') ? PRECEDENCE.product : PRECEDENCE.atom;
  return node.kind === 'unary' && (node.operation === 'negate' || node.operation === 'not')
    ? PRECEDENCE.sum
    : PRECEDENCE.atom;
}

const formatOperand = (precedence: number, node: Expression): string =>
  getPrecedence(node) >= precedence ? formatTex(node) : parenthesize(formatTex(node));

function formatName(name: string): string {
  if (name === 'inf') return '\\infty ';
  if (GREEK_LETTERS.has(name)) return `\\${name} `;
  return /^[a-z]$/i.test(name) ? name : `\\textit{${name.replaceAll(/[^\p{L}\d_.]/gu, ' ').replaceAll('_', '\\_')}}`;
}

function formatBinary({ operation, left, right }: Extract<Expression, { kind: 'binary' }>): string {
  if (operation === '/') return `\\frac{${formatTex(left)}}{${formatTex(right)}}`;
  if (operation === '^') return `{${formatOperand(PRECEDENCE.atom, left)}}^{${formatTex(right)}}`;
  if (operation === 'min' || operation === 'max')
    return `\\${operation}${parenthesize(`${formatTex(left)},\\ ${formatTex(right)}`)}`;
  const precedence = INFIX_PRECEDENCES.get(operation) ?? PRECEDENCE.atom;
  if (operation !== '*')
    return `${formatOperand(precedence, left)} ${OPERATOR_SYMBOLS[operation] ?? operation} ${formatOperand(precedence + 1, right)}`;
  const isSigned = left.kind === 'unary' && left.operation === 'negate';
  const factor = formatOperand(precedence, right);
  return `${isSigned ? formatTex(left) : formatOperand(precedence, left)}${/^\{*(\d|\\frac)/.test(factor) ? ' \\cdot ' : '\\,'}${factor}`;
}

function formatCases(node: Expression): string[] {
  if (node.kind !== 'choice') return [`${formatTex(node)} & \\text{otherwise}`];
  return [`${formatTex(node.yes)} & \\text{if } ${formatTex(node.test)}`, ...formatCases(node.no)];
}

/** The formula as it was understood, so that a misplaced bracket shows. */
export function formatTex(node: Expression): string {
  switch (node.kind) {
    case 'number':
      return node.value === Infinity ? '\\infty ' : String(node.value).replace(/e\+?(.*)/, ' \\times 10^{$1}');
    case 'string':
      return formatName(node.value);
    case 'name':
      return formatName(node.name);
    case 'binary':
      return formatBinary(node);
    case 'choice':
      return `\\begin{cases}${formatCases(node).join(' \\\\ ')}\\end{cases}`;
    case 'unary': {
      const { operation, operand } = node;
      if (operation === 'negate' || operation === 'not')
        return (operation === 'not' ? '\\lnot ' : '-') + formatOperand(PRECEDENCE.product, operand);
      return (
        DELIMITERS[operation]?.join(formatTex(operand)) ??
        `\\operatorname{${operation}}${parenthesize(formatTex(operand))}`
      );
    }
  }
}
