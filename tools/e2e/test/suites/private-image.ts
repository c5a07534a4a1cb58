import { describe, expect, test } from "vitest";
import type { TestCluster } from "../../src/index.ts";
import type { Pulls } from "../../src/pulls.ts";

export interface PrivateImage {
  readonly cluster: TestCluster;
  readonly pulls: Pulls;
  readonly image: string;
  /** The port on which the image answers HTTP with its host name, if it does. */
  readonly port?: number;
}

const BIN = "/etc/kindred/credential-providers/bin";
const DISABLE = `mv ${BIN} ${BIN}.off; mkdir ${BIN}; for plugin in ${BIN}.off/*; do ln -s /bin/false "${BIN}/\${plugin##*/}"; done`;
const RESTORE = `rm -r ${BIN}; mv ${BIN}.off ${BIN}`;

/** What any plugin must achieve. It needs a cluster with a worker, whose kubelets have cached nothing yet. */
export function describePrivateImage({ cluster, pulls, image, port }: PrivateImage) {
  const roles = ["control-plane", "worker"];
  const nodeOf = (role: string) => `${cluster.name}-${role}`;

  describe("without the provider", () => {
    test.concurrent.each(roles)("a pod on the %s ends in ErrImagePull", async (role) => {
      await cluster.engine(["exec", nodeOf(role), "sh", "-ec", DISABLE]);
      try {
        expect(await pulls.fails({ image, node: nodeOf(role) })).toMatch(/ErrImagePull|ImagePullBackOff/);
      } finally {
        await cluster.engine(["exec", nodeOf(role), "sh", "-ec", RESTORE]);
      }
    });
  });

  describe("with the provider and no pull secret", () => {
    const kinds = ["Pod", "ReplicaSet", "ReplicationController"] as const;
    const outcome = port === undefined ? "" : " and answers with its own name";

    test.concurrent.each(kinds.flatMap((kind) => roles.map((role) => [kind, role] as const)))(
      `a %s on the %s runs the private image${outcome}`,
      async (kind, role) => {
        const pod = await pulls.succeeds({ image, kind, node: nodeOf(role) });
        if (port !== undefined) expect(await pulls.ask(pod, port)).toBe(pod.metadata.name);
      },
    );

    test.concurrent("doctor credentials finds nothing wrong", async () => {
      const { stdout, exitCode } = await cluster.kindred(["doctor", "credentials", image], { reject: false });
      expect(exitCode, stdout).toBe(0);
      expect(stdout).toContain("The node pulled the image with the credentials");
    });
  });
}
