// Type-checked by jsx.test.js.
import "riata/element";
import { useRef, useState } from "react";
import type { RiataExplorer } from "riata/element";

export function Analysis({ rows }: { rows: { price: number; area: number }[] }) {
  const ref = useRef<RiataExplorer>(null);
  const [lambda, setLambda] = useState<number>();
  return (
    <>
      <riata-explorer
        ref={ref}
        data={rows}
        y="price"
        x={["area"]}
        l1Ratio={0.5}
        lambda={lambda}
        onriata-cursor={({ detail }) => setLambda(detail.lambda)}
      />
      {/* @ts-expect-error: y is a column name */}
      <riata-explorer y={1} />
    </>
  );
}
