import { useLayoutEffect, useState } from 'preact/hooks';

const UPDATE_DELAY_MS = 300;

/**
 * Whether an update has been pending for long enough to show. During a drag every report is a few milliseconds old,
 * and restyling the page for each would flicker and take longer than the update.
 */
export function useIsOverdue(isPending: boolean): boolean {
  const [hasElapsed, setHasElapsed] = useState(false);
  useLayoutEffect(() => {
    if (!isPending) return setHasElapsed(false);
    const timer = setTimeout(() => setHasElapsed(true), UPDATE_DELAY_MS);
    return () => clearTimeout(timer);
  }, [isPending]);
  return isPending && hasElapsed;
}
