import { hasCode, KindredError, type KubernetesApi } from "@kindred/core";
import { ignoring, messageOf } from "@kindred/core/internal";
import { pause, withTimeout } from "../control/time.ts";

const LEASES = "/apis/coordination.k8s.io/v1/namespaces/kube-system/leases";
const NAME = "kindred-ccm";
const DURATION_SECONDS = 15;
const RENEW_EVERY_MS = 3000;
/** Renewal is given up early enough that work has stopped before another manager may begin. */
const RENEW_LIMIT_MS = 10_000;
const RETRY_MS = 1000;

interface LeaseObject {
  readonly metadata: { readonly name: string; readonly resourceVersion?: string };
  readonly spec?: {
    readonly holderIdentity?: string;
    readonly leaseDurationSeconds?: number;
    readonly renewTime?: string;
  };
}

/** The right to manage one cluster. Every write names the version that it read, so only one can win. */
export class Lease {
  readonly #api: KubernetesApi;
  readonly #identity: string;
  #seen: { readonly version: string | undefined; readonly at: number } | undefined;

  constructor(api: KubernetesApi, identity: string) {
    this.#api = api;
    this.#identity = identity;
  }

  async acquire(signal: AbortSignal, onHeld: (holder: string) => void): Promise<void> {
    for (;;) {
      const holder = await this.claim(signal).catch(ignoring("CONFLICT"));
      if (holder === this.#identity) return;
      if (holder !== undefined) onHeld(holder);
      await pause(RETRY_MS, signal);
    }
  }

  /** Resolves when the signal aborts, and rejects if the lease is lost. */
  async keep(signal: AbortSignal): Promise<void> {
    let renewed = performance.now();
    for (;;) {
      await pause(RENEW_EVERY_MS, signal);
      if (signal.aborted) return;
      const began = performance.now();
      const left = Math.max(renewed + RENEW_LIMIT_MS - began, RETRY_MS);
      const holder = await withTimeout(left, signal, (limited) => this.claim(limited)).catch(
        (error: unknown) => {
          if (hasCode(error, "STOPPED")) return;
          if (hasCode(error, "TIMEOUT") || performance.now() - renewed > RENEW_LIMIT_MS) {
            throw new KindredError("LEASE_LOST", `cannot renew the Lease: ${messageOf(error)}`, {
              cause: error,
            });
          }
        },
      );
      if (holder === this.#identity) renewed = began;
      else if (holder !== undefined) throw new KindredError("LEASE_LOST", `${holder} has taken over`);
    }
  }

  /** Lets the next manager begin at once. */
  async release(signal: AbortSignal): Promise<void> {
    const lease = await this.#read(signal);
    if (lease?.spec?.holderIdentity !== this.#identity) return;
    await this.#api.request(
      { method: "PUT", path: `${LEASES}/${NAME}`, body: { ...lease, spec: {} } },
      { signal },
    );
  }

  /** Takes or renews the lease unless another holds it, and resolves with its holder. */
  async claim(signal: AbortSignal): Promise<string> {
    const lease = await this.#read(signal);
    const holder = lease?.spec?.holderIdentity;
    if (holder && holder !== this.#identity && !this.#expired(lease)) return holder;
    const spec = {
      holderIdentity: this.#identity,
      leaseDurationSeconds: DURATION_SECONDS,
      renewTime: new Date().toISOString().replace("Z", "000Z"),
    };
    const body = { metadata: lease?.metadata ?? { name: NAME }, spec };
    const target = lease
      ? ({ method: "PUT", path: `${LEASES}/${NAME}` } as const)
      : ({ method: "POST", path: LEASES } as const);
    await this.#api.request({ ...target, body }, { signal });
    return this.#identity;
  }

  async #read(signal: AbortSignal): Promise<LeaseObject | undefined> {
    const reply = this.#api.request({ path: `${LEASES}/${NAME}` }, { signal });
    return (await reply.catch(ignoring("NOT_FOUND"))) as LeaseObject | undefined;
  }

  /** By how long this process has seen it unchanged. Its own timestamp is by another machine's clock. */
  #expired({ metadata, spec }: LeaseObject): boolean {
    const now = performance.now();
    if (!this.#seen || this.#seen.version !== metadata.resourceVersion) {
      this.#seen = { version: metadata.resourceVersion, at: now };
    }
    return now - this.#seen.at > (spec?.leaseDurationSeconds ?? DURATION_SECONDS) * 1000;
  }
}
