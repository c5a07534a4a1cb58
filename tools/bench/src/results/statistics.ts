export type Sample = { readonly value: number } | { readonly error: string };

export interface Spread {
  readonly median: number;
  readonly min: number;
  readonly max: number;
}

/** Of the runs that succeeded; undefined if none did. */
export function spreadOf(samples: readonly Sample[]): Spread | undefined {
  const values = samples.flatMap((sample) => ("value" in sample ? [sample.value] : [])).sort((a, b) => a - b);
  const middle = (values.length - 1) / 2;
  const [low, high] = [values[Math.floor(middle)], values[Math.ceil(middle)]];
  if (low === undefined || high === undefined) return undefined;
  return { median: (low + high) / 2, min: Math.min(...values), max: Math.max(...values) };
}

export function errorsOf(samples: readonly Sample[]): string[] {
  return samples.flatMap((sample) => ("error" in sample ? [sample.error] : []));
}
