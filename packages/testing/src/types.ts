import type { CallOptions, Cluster, ConfigOptions, KindredOptions } from "@kindred/core";

export interface TestClusterOptions extends KindredOptions, Omit<ConfigOptions, "name">, CallOptions {
  /**
   * The clusters are named `kindred-test-NAME-1` and so on. Suites with different options need different names.
   * Defaults to a digest of the working directory.
   */
  readonly name?: string;
  /** Images to load from the engine before `setup`. When one is rebuilt, the set-up is run again. */
  readonly images?: readonly string[];
  /** Installs what every test starts with. It runs once for each cluster in each test run. */
  readonly setup?: (cluster: TestCluster) => unknown;
  /** All the files and folders that `setup` reads or imports. With this, later runs reuse a set-up until one changes. */
  readonly inputs?: readonly (string | URL)[];
  /** How long the set-up's pods may take to become Ready. Defaults to 5 minutes. */
  readonly setupTimeoutMs?: number;
  /** Namespaces whose containers are restarted at each reset. */
  readonly restart?: readonly string[];
  /** Where `keepLogs` writes. Defaults to `kindred-logs` in the working directory. */
  readonly logsDirectory?: string;
}

/** A cluster that no other worker uses. Disposing of it releases it, and does not delete it. */
export interface TestCluster extends Cluster {
  /** A kubeconfig file that holds only this cluster. It lasts until the release. */
  readonly kubeconfigPath: string;
  /** Puts it back to how the set-up left it. If a test stopped, deleted or resized it, that is mended too. */
  reset(options?: CallOptions): Promise<void>;
  /** Exports its logs to a directory that is named after the label, and resolves with that. */
  keepLogs(label: string): Promise<string>;
  /** Leaves it running, for the next file or the next run. */
  release(): Promise<void>;
}
