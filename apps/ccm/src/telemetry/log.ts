import { pino, stdTimeFunctions, type Logger } from "pino";

export const LOG_LEVELS = ["debug", "info", "warn", "error"] as const;
export const LOG_FORMATS = ["text", "json"] as const;

export interface LogOptions {
  readonly logLevel: (typeof LOG_LEVELS)[number];
  readonly logFormat: (typeof LOG_FORMATS)[number];
}

export function createLog({ logLevel, logFormat }: LogOptions): Logger {
  return pino(
    {
      level: logLevel,
      base: null,
      timestamp: stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
    },
    { write: (line) => process.stderr.write(logFormat === "json" ? line : asText(line)) },
  );
}

function asText(line: string): string {
  const { time, level, msg, ...fields } = JSON.parse(line) as Record<string, unknown>;
  const pairs = Object.entries(fields).map(([name, value]) => ` ${name}=${String(value)}`);
  return (
    `${String(time)} ${String(level).toUpperCase().padEnd(5)} ${String(msg)} ${pairs.join("")}`.trimEnd() +
    "\n"
  );
}
