/** Hides the user and password of every URL in the text. Proxy settings often hold them, with or without a scheme. */
export function withoutCredentials(text: string): string {
  return text
    .replaceAll(/(?<=:\/\/)[^\s/]+@/g, "***@")
    .replaceAll(/(?<=^|[\s="'])[^\s/:@="']+:[^\s/]+@(?!sha\d+:)/g, "***@");
}

/** A copy of an engine's report that is safe to export: no credentials in URLs, and no values in `Env`. */
export function redacted(report: unknown, key?: string): unknown {
  if (typeof report === "string") {
    return key === "Env" ? report.replace(/=.*/s, "=***") : withoutCredentials(report);
  }
  if (Array.isArray(report)) return report.map((item) => redacted(item, key));
  if (typeof report !== "object" || report === null) return report;
  return Object.fromEntries(Object.entries(report).map(([name, value]) => [name, redacted(value, name)]));
}
