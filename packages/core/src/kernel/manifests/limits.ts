import { KindredError } from "../../base/errors.ts";
import { MIB } from "../../base/sizes.ts";

const LIMITS = {
  bytes: [50 * MIB, "the manifests are larger than 50 MiB in all"],
  entries: [10_000, "the folders of manifests hold more than 10,000 files and folders"],
  documents: [50_000, "the manifests hold more than 50,000 documents"],
  aliased: [8 * MIB, "YAML aliases add more than 8 MiB to the manifests"],
} as const;

type Measure = keyof typeof LIMITS;

/** What one config's manifests may still use. */
export class Budget {
  readonly #used = { bytes: 0, entries: 0, documents: 0, aliased: 0 };

  left(measure: Measure): number {
    return LIMITS[measure][0] - this.#used[measure];
  }

  /** Throws `INVALID_MANIFEST` past the limit. */
  spend(measure: Measure, amount: number, label: string): void {
    this.#used[measure] += amount;
    if (this.left(measure) >= 0) return;
    throw invalid(
      `${label}: ${LIMITS[measure][1]}, which is the limit`,
      "Check that it is the right path. If so, apply it with kubectl once the cluster is up.",
    );
  }
}

export function invalid(message: string, remedy: string): KindredError {
  return new KindredError("INVALID_MANIFEST", message, { remedy });
}
