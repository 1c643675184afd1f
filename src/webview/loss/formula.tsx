import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';

/** TeX as MathML. The typesetter starts after the first paint, so that the plot does not wait for it. */
export function Formula({ tex }: { readonly tex: string }): VNode {
  const element = useRef<HTMLSpanElement>(null);
  useEffect(() => {
    void import('temml').then(({ default: temml }) => {
      if (element.current) temml.render(tex, element.current, { throwOnError: false, wrap: 'tex' });
    });
  }, [tex]);
  return <span class="formula" ref={element} />;
}
