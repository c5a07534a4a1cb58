import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from "prom-client";

export class Metrics {
  readonly registry = new Registry();

  readonly reconciles = new Histogram({
    name: "kindred_ccm_reconcile_seconds",
    help: "How long reconciling one object took",
    labelNames: ["controller", "result"],
    buckets: [0.01, 0.1, 0.25, 0.5, 1, 2, 5, 15, 60],
    registers: [this.registry],
  });

  readonly listingFailures = new Counter({
    name: "kindred_ccm_engine_listing_failures_total",
    help: "Container listings that an engine did not answer",
    labelNames: ["engine"],
    registers: [this.registry],
  });

  readonly leading = new Gauge({
    name: "kindred_ccm_leading",
    help: "1 for a cluster whose Lease this process holds",
    labelNames: ["engine", "cluster"],
    registers: [this.registry],
  });

  readonly balancers = new Gauge({
    name: "kindred_ccm_load_balancers",
    help: "Services that have a running load balancer",
    labelNames: ["engine", "cluster"],
    registers: [this.registry],
  });

  includeProcess(): void {
    collectDefaultMetrics({ register: this.registry });
  }
}
