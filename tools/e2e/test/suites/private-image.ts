import { beforeAll, describe, test } from "vitest";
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

/** What any plugin must achieve. It needs a cluster with a worker, on which nothing else pulls the image. */
export function describePrivateImage({ cluster, pulls, image, port }: PrivateImage) {
  const roles = ["control-plane", "worker"];
  const nodeOf = (role: string) => `${cluster.name}-${role}`;
  let mayHaveCachedLogin = false;

  describe("without the provider", () => {
    test.concurrent.for(roles)("a pod on the %s ends in ErrImagePull", async (role, { expect }) => {
      await cluster.engine(["exec", nodeOf(role), "sh", "-ec", DISABLE]);
      try {
        if (mayHaveCachedLogin)
          await cluster.engine(["exec", nodeOf(role), "systemctl", "restart", "kubelet"]);
        expect(await pulls.fails({ image, node: nodeOf(role) })).toMatch(/ErrImagePull|ImagePullBackOff/);
      } finally {
        await cluster.engine(["exec", nodeOf(role), "sh", "-ec", RESTORE]);
      }
    });
  });

  describe("with the provider and no pull secret", () => {
    const kinds = ["Pod", "ReplicaSet", "ReplicationController"] as const;
    const outcome = port === undefined ? "" : " and answers with its own name";

    beforeAll(() => void (mayHaveCachedLogin = true));

    test.concurrent.for(kinds.flatMap((kind) => roles.map((role) => [kind, role] as const)))(
      `a %s on the %s runs the private image${outcome}`,
      async ([kind, role], { expect }) => {
        const pod = await pulls.succeeds({ image, kind, node: nodeOf(role) });
        expect(pod.status.containerStatuses?.[0]?.imageID).toContain("sha256:");
        if (port !== undefined) expect(await pulls.ask(pod, port)).toBe(pod.metadata.name);
      },
    );

    test.concurrent("doctor credentials finds nothing wrong", async ({ expect }) => {
      const { stdout, exitCode } = await cluster.kindred(["doctor", "credentials", image], { reject: false });
      expect(exitCode, stdout).toBe(0);
      expect(stdout).toContain("The node pulled the image with the credentials");
    });
  });
}
