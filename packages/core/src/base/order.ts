/** Compares for a sort in which `worker2` comes before `worker10`. */
export function inNumericOrder(a: string, b: string): number {
  return a.localeCompare(b, "en", { numeric: true });
}
