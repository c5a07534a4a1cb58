import type { Logger } from "pino";
import type { Metrics } from "../telemetry/metrics.ts";

export interface BalancerOptions {
  /** Publish every Service's ports, even where its address can be reached. */
  readonly enableLbPortMapping?: boolean;
  readonly lbListenAddress: string;
  readonly lbImage?: string;
}

/** What every part of one process shares. */
export interface Context {
  readonly options: BalancerOptions;
  /** This process, as a Lease names it. */
  readonly identity: string;
  readonly log: Logger;
  readonly metrics: Metrics;
}
