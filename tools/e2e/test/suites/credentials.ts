import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import {
  CHECKOUT,
  eventually,
  inLab,
  kindred,
  lines,
  scratchDirectory,
  testCluster,
} from "../../src/index.ts";
import { pullsOn } from "../../src/pulls.ts";
import {
  BACKEND_PORT,
  freePort,
  pushBackend,
  startPlainRegistry,
  type PlainRegistry,
} from "../../src/registries.ts";
import { describePrivateImage } from "./private-image.ts";

const LOGIN = { username: "dev", password: `pa$$ "wörd" 'x' \\ xyzzyplugh` };
/** The part of the password that no quoting changes. */
const SECRET = "xyzzyplugh";
const SAMPLE = join(CHECKOUT, "examples/credential-provider/static-login");
const COUNTING = join(CHECKOUT, "tools/e2e/test/fixtures/counting-provider");
const BRIEF_SECONDS = 2;

const toEnv = (variables: object) => Object.entries(variables).map(([name, value]) => ({ name, value }));

/** A provider for the hosts a.NAME.test and b.NAME.test, which both lead to the private registry. */
const counting = (name: string, variables: object = {}, fields: object = {}) => ({
  path: COUNTING,
  name,
  matchImages: [`*.${name}.test`],
  defaultCacheDuration: "1h",
  env: toEnv({ LOGIN_USER: LOGIN.username, LOGIN_PASSWORD: LOGIN.password, ...variables }),
  ...fields,
});

const withToken = (audience: string, cacheType: string) => ({
  tokenAttributes: {
    serviceAccountTokenAudience: audience,
    cacheType,
    requireServiceAccount: true,
    requiredServiceAccountAnnotationKeys: ["example.test/id"],
    optionalServiceAccountAnnotationKeys: ["example.test/team", "example.test/absent"],
  },
});

const PROVIDERS = [
  counting("by-image", { KEY_TYPE: "Image" }),
  counting("by-registry", { KEY_TYPE: "Registry" }),
  counting("global", { KEY_TYPE: "Global" }),
  counting("brief-reply", { DURATION: `${BRIEF_SECONDS}s` }),
  counting("brief-default", {}, { defaultCacheDuration: `${BRIEF_SECONDS}s` }),
  counting("uncached", { DURATION: "0s" }),
  counting("miss", {}, { matchImages: ["*.miss.test:5000", "*miss.test"] }),
  counting("failing", { BEHAVIOUR: "fail" }),
  counting("rubbish", { BEHAVIOUR: "rubbish" }),
  counting("helper", { BEHAVIOUR: "docker-helper" }),
  counting("mixed-up", { KEY_TYPE: "ServiceAccount" }),
  counting("stale", { LOGIN_PASSWORD: `old-${SECRET}` }),
  counting("per-token", {}, withToken("registry.test", "Token")),
  counting("per-account", {}, withToken("registry.test", "ServiceAccount")),
  counting("unannotated", {}, withToken("registry.test", "Token")),
  counting("denied", {}, withToken("denied.test", "Token")),
  { path: SAMPLE, name: "no-env", matchImages: ["*.no-env.test"] },
];

const maxPods = (kind: string) =>
  JSON.stringify({ kind, nodeRegistration: { kubeletExtraArgs: { "max-pods": "99" } } });

/** All of it runs on one cluster, where each case has a provider, a call counter and host names of its own. */
export async function describeCredentialProviders(provider?: string) {
  const port = await freePort();
  const host = `localhost:${port}`;
  const sample = {
    path: SAMPLE,
    matchImages: [host],
    env: toEnv({ REGISTRY_USERNAME: LOGIN.username, REGISTRY_PASSWORD: LOGIN.password }),
  };
  const cluster = testCluster({
    name: "credentials",
    provider,
    args: ["--workers", "1"],
    config: { kubeadmConfigPatches: [maxPods("InitConfiguration"), maxPods("JoinConfiguration")] },
    extensions: { registry: { port, auth: LOGIN }, credentialProviders: [sample, ...PROVIDERS] },
  });
  const pulls = pullsOn(cluster);
  const [controlPlane, worker] = [`${cluster.name}-control-plane`, `${cluster.name}-worker`];
  const annotations = { "example.test/id": "123456", "example.test/team": "blue" };
  const asRobot = { serviceAccountName: "robot" };

  const pull = (image: string, spec?: object) => pulls.succeeds({ image, spec, node: worker });
  const failToPull = (image: string, spec?: object) => pulls.fails({ image, spec, node: worker });
  const calls = async (name: string) => {
    const script = '[ ! -e "$0" ] || cat "$0"';
    const log = await cluster.engine([
      "exec",
      worker,
      "sh",
      "-c",
      script,
      `/var/lib/credential-calls/${name}`,
    ]);
    return lines(log).map((line) => JSON.parse(line));
  };
  const callsFor = async (name: string) => (await calls(name)).map(({ image }) => image);
  /** By default it works on the control plane, and so adds to no count. */
  const doctor = async (image: string, ...args: string[]) => {
    const output = await cluster.kindred(["doctor", "credentials", image, "-v", "9", ...args], {
      reject: false,
    });
    expect(output.stdout + output.stderr).not.toMatch(new RegExp(`${SECRET}|eyJ`));
    return output;
  };

  describe(`credential providers on ${cluster.provider}`, () => {
    let open: PlainRegistry | undefined;

    beforeAll(async () => {
      await cluster.create();
      open = await startPlainRegistry(cluster.provider, inLab ? "kind" : cluster.name);
      const aliases = [...PROVIDERS.map(({ name }) => name), "secret"].flatMap((name) => [
        `a.${name}.test`,
        `b.${name}.test`,
      ]);
      const script = `cd /etc/containerd/certs.d; for alias; do ln -s ${host} "$alias"; done
        mkdir public.test; echo '[host."http://${open.name}:5000"]' >public.test/hosts.toml`;
      const metadata = {
        name: "robot",
        annotations: { ...annotations, "example.test/private": "kept back" },
      };
      await Promise.all([
        pushBackend(
          cluster.provider,
          [`${host}/app:latest`, `${host}/app:v2`, `${host}/other:latest`],
          LOGIN,
        ),
        pushBackend(cluster.provider, [`localhost:${open.port}/app:latest`]),
        ...[controlPlane, worker].map((node) =>
          cluster.engine(["exec", node, "sh", "-ec", script, "sh", ...aliases]),
        ),
        cluster.apply({ apiVersion: "v1", kind: "ServiceAccount", metadata }),
      ]);
    });

    afterAll(async () => {
      await open?.[Symbol.asyncDispose]();
      await kindred(["delete", "registry", "--port", String(port)], { env: cluster.env });
      await cluster.delete();
    });

    describePrivateImage({ cluster, pulls, image: `${host}/app`, port: BACKEND_PORT });

    describe.concurrent("the runtime", () => {
      test("cannot pull from an invalid registry", async ({ expect }) => {
        // A closed port, since podman's resolver takes minutes to give up on a name, and pulls queue behind it.
        expect(await failToPull("localhost:1/app")).toContain("localhost:1");
      });

      test("pulls a public image", async ({ expect }) => {
        expect((await pull("public.test/app")).status.phase).toBe("Running");
      });

      test("pulls a private image only with a secret", async ({ expect }) => {
        expect(await failToPull("a.secret.test/app")).toMatch(/no basic auth credentials|401 Unauthorized/);
        const stringData = { ".dockerconfigjson": JSON.stringify({ auths: { "a.secret.test": LOGIN } }) };
        const type = "kubernetes.io/dockerconfigjson";
        await cluster.apply({
          apiVersion: "v1",
          kind: "Secret",
          metadata: { name: "login" },
          type,
          stringData,
        });
        expect(
          (await pull("a.secret.test/app", { imagePullSecrets: [{ name: "login" }] })).status.phase,
        ).toBe("Running");
      });
    });

    describe.concurrent("the kubelet calls a plugin", () => {
      test("once for each image, whatever its tag, with cacheKeyType Image", async ({ expect }) => {
        for (const image of ["app", "app:v2", "other"]) await pull(`a.by-image.test/${image}`);
        expect(await callsFor("by-image")).toEqual(["a.by-image.test/app", "a.by-image.test/other"]);
      });

      test("once for each registry, with cacheKeyType Registry", async ({ expect }) => {
        for (const image of ["a.by-registry.test/app", "a.by-registry.test/other", "b.by-registry.test/app"])
          await pull(image);
        expect(await callsFor("by-registry")).toEqual(["a.by-registry.test/app", "b.by-registry.test/app"]);
      });

      test("once in all, with cacheKeyType Global", async ({ expect }) => {
        for (const image of ["a.global.test/app", "b.global.test/other"]) await pull(image);
        expect(await callsFor("global")).toEqual(["a.global.test/app"]);
      });

      test.for([
        ["the reply's cacheDuration", "brief-reply"],
        ["defaultCacheDuration", "brief-default"],
      ])("again once %s has passed", async ([, name], { expect }) => {
        await pull(`a.${name}.test/app`);
        await sleep(BRIEF_SECONDS * 1000);
        await pull(`a.${name}.test/app`);
        expect(await calls(name)).toHaveLength(2);
      });

      test("for every pull, with a cacheDuration of zero", async ({ expect }) => {
        await pull("a.uncached.test/app");
        await pull("a.uncached.test/app");
        expect(await calls("uncached")).toHaveLength(2);
      });

      test("never for an image that its patterns miss", async ({ expect }) => {
        await failToPull("a.miss.test/app");
        expect(await calls("miss")).toEqual([]);
      });

      test.for(["failing", "rubbish"])(
        "again after a %s run, which fails the pull and is not cached",
        async (name, { expect }) => {
          for (const image of ["app", "other"]) {
            expect(await failToPull(`a.${name}.test/${image}`)).toMatch(
              /no basic auth credentials|401 Unauthorized/,
            );
          }
          expect(new Set(await callsFor(name))).toEqual(
            new Set([`a.${name}.test/app`, `a.${name}.test/other`]),
          );
        },
      );

      test("with each pod's own token and the listed annotations, with cacheType Token", async ({
        expect,
      }) => {
        const pods = [
          await pull("a.per-token.test/app", asRobot),
          await pull("a.per-token.test/app", asRobot),
        ];
        const requests = (await calls("per-token")).map(
          ({ serviceAccountToken, serviceAccountAnnotations }) => {
            const claims = JSON.parse(Buffer.from(serviceAccountToken.split(".")[1], "base64url").toString());
            return [claims.aud, claims["kubernetes.io"].pod.name, serviceAccountAnnotations];
          },
        );
        expect(requests).toEqual(pods.map(({ metadata }) => [["registry.test"], metadata.name, annotations]));
      });

      test("once for an account's pods, with cacheType ServiceAccount", async ({ expect }) => {
        await pull("a.per-account.test/app", asRobot);
        await pull("a.per-account.test/app", asRobot);
        expect(await calls("per-account")).toHaveLength(1);
      });

      test("never for an account that lacks a required annotation", async ({ expect }) => {
        await failToPull("a.unannotated.test/app");
        expect(await calls("unannotated")).toEqual([]);
      });
    });

    describe.concurrent("doctor credentials", () => {
      test.for([
        ["a pattern miss", "miss", /ports must be equal.*never spans a dot[^]*No provider matches/],
        ["a failing plugin, with its stderr", "failing", /exited with status 3\n.*the vault is sealed/],
        [
          "a variable that the kubelet's environment lacks",
          "no-env",
          /REGISTRY_USERNAME: must be set[^]*kubelet's environment/,
        ],
        ["rubbish", "rubbish", /not one JSON object/],
        ["a Docker credential helper", "helper", /Docker credential helper/],
        [
          "cacheType in place of cacheKeyType",
          "mixed-up",
          /cacheKeyType must be .*tokenAttributes\.cacheType/,
        ],
        [
          "a password that the registry refuses",
          "stale",
          /could not pull the image with the credentials.*401 Unauthorized/,
        ],
        ["a missing annotation", "unannotated", /default\/default lacks the annotation example\.test\/id/],
      ])("names %s", async ([, name, cause], { expect }) => {
        const { stdout, exitCode } = await doctor(`a.${name}.test/app`);
        expect(stdout).toMatch(cause);
        expect(exitCode).toBe(1);
      });

      test("passes a token, reports in JSON, and leaves no image behind", async ({ expect }) => {
        const { stdout } = await doctor("b.per-token.test/other", "--service-account", "robot", "-o", "json");
        const { ok, checks } = JSON.parse(stdout);
        const passed = checks.filter(({ status }: { status: string }) => status === "ok");
        expect(passed).toMatchObject(
          ["match", "token", "run", "reply", "pull"].map((id) => ({ id, provider: "per-token" })),
        );
        expect(ok).toBe(true);
        const images = await cluster.engine([
          "exec",
          controlPlane,
          "ctr",
          "--namespace",
          "k8s.io",
          "images",
          "list",
        ]);
        expect(images.stdout).not.toContain("per-token.test");
      });

      test("puts a denied audience down to RBAC, not to the pod", async ({ expect }) => {
        const patch = JSON.stringify([
          { op: "replace", path: "/rules/0/resources", value: ["registry.test"] },
        ]);
        await cluster.kubectl([
          "patch",
          "clusterrole",
          "kindred:credential-provider-audiences",
          "--type=json",
          "--patch",
          patch,
        ]);
        await failToPull("a.denied.test/app", asRobot);
        await eventually(async () => {
          const { stdout } = await doctor(
            "a.denied.test/app",
            "--service-account",
            "robot",
            "--node",
            worker,
          );
          expect(stdout).toMatch(/RBAC does not let .* "denied\.test"[^]*the pod's spec is not at fault/);
        });
      });
    });

    test("the user's own kubelet flags hold as well", async () => {
      const { items } = await cluster.get<{ items: { status: { capacity: { pods: string } } }[] }>("nodes");
      expect(items.map(({ status }) => status.capacity.pods)).toEqual(["99", "99"]);
    });

    test("the password is in no container's report, and kindred exports it in no log", async () => {
      const directory = scratchDirectory();
      await cluster.kindred(["export", "logs", directory]);
      const files = readdirSync(directory, { recursive: true, withFileTypes: true }).filter((entry) =>
        entry.isFile(),
      );
      expect(files.map(({ name }) => name)).toContainEqual(
        expect.stringContaining(`kindred-registry-${port}`),
      );
      const containers = lines(await cluster.engine(["ps", "--quiet"]));
      const texts = [
        (await cluster.engine(["inspect", ...containers])).stdout,
        ...files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), "utf8")),
      ];
      // The kubelet logs the stderr of the failing plugin, which prints the password on purpose.
      const leaks = texts
        .flatMap((text) => text.split("\n"))
        .filter((line) => line.includes(SECRET) && !line.includes("vault is sealed"));
      expect(leaks).toEqual([]);
    });
  });
}
