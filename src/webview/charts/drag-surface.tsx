import type { ComponentChildren, TargetedPointerEvent, VNode } from 'preact';

interface DragSurfaceProps {
  readonly label: string;
  readonly canStartDrag?: (event: PointerEvent) => boolean;
  /** Called on the press of the primary button and on each move until its release. */
  readonly onDrag: (event: PointerEvent) => void;
  readonly onKeyDown: (event: KeyboardEvent) => void;
  readonly children: ComponentChildren;
}

/** Makes a chart focusable and draggable. Pointer capture continues a drag outside of it. */
export function DragSurface({ label, canStartDrag, onDrag, onKeyDown, children }: DragSurfaceProps): VNode {
  const startDrag = (event: TargetedPointerEvent<HTMLDivElement>): void => {
    if (event.button !== 0 || canStartDrag?.(event) === false) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    onDrag(event);
  };
  return (
    <div
      class="plot"
      role="application"
      tabIndex={0}
      aria-label={label}
      onPointerDown={startDrag}
      onPointerMove={(event) => event.currentTarget.hasPointerCapture(event.pointerId) && onDrag(event)}
      onKeyDown={onKeyDown}
    >
      {children}
    </div>
  );
}
