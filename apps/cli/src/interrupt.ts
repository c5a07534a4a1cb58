import { constants } from "node:os";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
/** npm and other launchers pass on a Ctrl-C that the terminal has already delivered. */
const ECHO_MS = 200;

export class Interrupt extends Error {
  readonly exitCode: number;

  constructor(signal: (typeof SIGNALS)[number]) {
    super(`interrupted by ${signal}`);
    this.exitCode = 128 + constants.signals[signal];
  }
}

/** The first signal aborts, so that the library can clean up. A second gives up on that. */
export function watchSignals(): { signal: AbortSignal } {
  const controller = new AbortController();
  let firstAt: number | undefined;
  for (const name of SIGNALS) {
    process.on(name, () => {
      const interrupt = new Interrupt(name);
      firstAt ??= Date.now();
      controller.abort(interrupt);
      // A closing terminal can send SIGHUP more than once, with nobody asking to give up.
      if (name !== "SIGHUP" && Date.now() - firstAt > ECHO_MS) process.exit(interrupt.exitCode);
    });
  }
  return { signal: controller.signal };
}
