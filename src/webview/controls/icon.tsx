import type { VNode } from 'preact';

/** Strokes on a 16 by 16 grid. */
const ICON_PATHS = {
  check: 'M3 8.5l3.2 3.2L13 4.5',
  close: 'M4 4l8 8M12 4l-8 8',
  down: 'M4 6l4 4 4-4',
  fit: 'M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10',
  minus: 'M3 8h10',
  pause: 'M5.5 3v10M10.5 3v10',
  pin: 'M5.5 2.5h5M6.5 2.5v4L4 9.5h8L9.5 6.5v-4M8 9.5V14',
  play: 'M4.5 3v10L13 8z',
  plus: 'M3 8h10M8 3v10',
  redo: 'M13 8a5 5 0 1 1-1.6-3.7M12 1.5v3.2H8.8',
  reset: 'M4 3v10M12.5 3v10L6 8z',
  search: 'M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9M10.3 10.3L14 14',
  step: 'M12 3v10M3.5 3v10L10 8z',
  swap: 'M2.5 5.5h11M10.5 2.5l3 3-3 3M13.5 10.5h-11M5.5 7.5l-3 3 3 3',
  up: 'M4 10l4-4 4 4',
  warning: 'M8 2l6.5 11.5h-13zM8 6.5v3.2M8 11.3v.8',
};

type IconName = keyof typeof ICON_PATHS;

export function Icon({ name }: { readonly name: IconName }): VNode {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={ICON_PATHS[name]} />
    </svg>
  );
}

interface IconButtonProps {
  readonly icon: IconName;
  readonly label: string;
  readonly onClick: () => void;
}

export function IconButton({ icon, label, onClick }: IconButtonProps): VNode {
  return (
    <button class="quiet" aria-label={label} title={label} onClick={onClick}>
      <Icon name={icon} />
    </button>
  );
}
