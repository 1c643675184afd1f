import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { NumberText } from './numbers.tsx';

interface TableProps {
  readonly label: string;
  readonly header: readonly string[];
  readonly rows: readonly (readonly ComponentChildren[])[];
  /** Keeps the last row visible as rows are added. */
  readonly followsEnd?: boolean;
}

/** A table of numbers that scrolls inside its container. Each row's first cell names it. */
export function Table({ label, header, rows, followsEnd }: TableProps): VNode {
  const container = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    container.current?.scrollTo({ top: followsEnd ? container.current.scrollHeight : 0 });
  }, [followsEnd, rows.length]);
  return (
    <div class="table" role="group" aria-label={label} tabIndex={0} ref={container}>
      <table aria-label={label}>
        <thead>
          <tr>
            {header.map((column) => (
              <th key={column} scope="col">
                {column}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(([name, ...cells], row) => (
            <tr key={row}>
              <th scope="row">{name}</th>
              {cells.map((cell, column) => (
                <td key={column}>{typeof cell === 'string' ? <NumberText text={cell} /> : cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
