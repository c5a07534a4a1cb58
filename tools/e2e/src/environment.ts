import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll } from "vitest";
import { stringify } from "yaml";

export const CHECKOUT = fileURLToPath(new URL("../../..", import.meta.url));

export const inLab = process.env.LAB_NODE_IMAGE !== undefined;

/** Outside the lab, clusters use `E2E_NODE_IMAGE` or else kindred's default image. */
export const NODE_IMAGE = process.env.LAB_NODE_IMAGE ?? process.env.E2E_NODE_IMAGE ?? "";
export const BUSYBOX_IMAGE = process.env.LAB_BUSYBOX_IMAGE ?? "docker.io/library/busybox:1.37";

const scratchRoot = mkdtempSync(join(tmpdir(), "kindred-e2e-"));
afterAll(() => rmSync(scratchRoot, { recursive: true, force: true }));

/** A new directory that lasts until the test file ends. */
export function scratchDirectory(): string {
  return mkdtempSync(join(scratchRoot, "d"));
}

export function toYaml(documents: readonly object[]): string {
  return documents.map((document) => stringify(document, { version: "1.1" })).join("---\n");
}

/** Writes a config file from the fields of its documents, and returns its path. */
export function configFile(cluster: object = {}, extensions?: object): string {
  const path = join(scratchDirectory(), "config.yaml");
  const documents = [
    { kind: "Cluster", apiVersion: "kind.x-k8s.io/v1alpha4", ...cluster },
    ...(extensions ? [{ kind: "Extensions", apiVersion: "kindred/v1alpha1", ...extensions }] : []),
  ];
  writeFileSync(path, toYaml(documents));
  return path;
}
