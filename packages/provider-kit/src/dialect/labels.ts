import type { Labels } from "@kindred/core/provider";

/** The values of an engine's `label` filter. A value that some would split is left to {@link hasLabels}. */
export function labelFilters(wanted: Labels): string[] {
  return Object.entries(wanted).map(([key, value]) => (/^[^,="]+$/.test(value) ? `${key}=${value}` : key));
}

/** Some engines join several filters with "or", so their answers are checked again. */
export function hasLabels(labels: Labels, wanted: Labels): boolean {
  return Object.entries(wanted).every(
    ([key, value]) => Object.hasOwn(labels, key) && (value === "" || labels[key] === value),
  );
}

/**
 * Splits labels that were joined as `key=value,key=value`. Values may hold commas too, so this gives up
 * unless every piece starts with a namespaced key, such as `io.example.role=`.
 */
export function splitLabels(joined: string): Labels | undefined {
  const labels: Record<string, string> = {};
  for (const piece of joined === "" ? [] : joined.split(",")) {
    const [, key, value] = /^([a-z][\w-]*[./][\w./-]+)=(.*)$/s.exec(piece) ?? [];
    if (key === undefined || value === undefined || key in labels) return undefined;
    labels[key] = value;
  }
  return labels;
}
