import { afterEach, describe, expect, test, vi } from "vitest";
import { Work } from "../../../../../src/base/work.ts";
import { KindredError } from "../../../../../src/index.ts";
import { failureOf, intercepted, NODE, world } from "../../../../world/world.ts";

afterEach(() => vi.restoreAllMocks());

/** Makes one speed-up fail. The result collects the names of all that are tried. */
function sabotage(victim) {
  vi.restoreAllMocks();
  const tried = new Set();
  const { optional } = Work.prototype;
  vi.spyOn(Work.prototype, "optional").mockImplementation(function (name, task, options) {
    tried.add(name);
    const fail = () => Promise.reject(new Error("sabotaged"));
    return optional.call(this, name, name === victim ? fail : task, options);
  });
  return tried;
}

const WHOLE_INIT = /kubeadm init --skip-token-print --config/;
const engineError = () => Promise.reject(new KindredError("ENGINE_ERROR", "the engine failed"));

function expectWholeCluster(made) {
  // A fake kubeadm prints the same object for both addons.
  const isWritten = (addon) =>
    made.ran(new RegExp(`addon ${addon} --print-manifest`)).length === 1 &&
    [...made.api.objects.keys()].some((path) => path.endsWith("/deployments/coredns"));
  expect(made.nodeObjects()).toEqual([NODE, "dev-worker"]);
  for (const addon of ["kube-proxy", "coredns"])
    expect(made.ran(new RegExp(`addon ${addon} --config`)).length === 1 || isWritten(addon), addon).toBe(
      true,
    );
  expect(made.ran(/phase kubeconfig admin/)).toHaveLength(1);
  expect(made.kubeconfig()).toContain("kind-dev");
}

test("each speed-up can fail, and the create still succeeds and says so at level 1", async () => {
  const speedups = sabotage(undefined);
  await (await world()).create({ workers: 1 });
  expect(speedups.size).toBeGreaterThan(10);
  for (const id of speedups) {
    const made = await world();
    sabotage(id);
    await made.create({ workers: 1, ready: true });
    expect(made.events).toContainEqual({
      type: "debug",
      level: 1,
      message: expect.stringContaining(`"${id}": sabotaged`),
    });
    expectWholeCluster(made);
  }
});

test.each([
  ["the shared exec", /flock base64/],
  ["the unpacking of images", /unpack-images/],
])("a create succeeds when %s fails", async (_, pattern) => {
  const made = await world();
  made.beforeExec = (text) => pattern.test(text) && engineError();
  await made.create({ workers: 1 });
  expect(made.ran(pattern)).not.toEqual([]);
  expectWholeCluster(made);
});

test("files that the engine cannot copy before the start are written after the boot", async () => {
  const made = await world();
  const provider = intercepted(made.provider, (name, _, proceed) =>
    name === "containers.copyIn" && made.ran(/tar .*--extract/).length === 0 ? engineError() : proceed(),
  );
  await made.libraryOver(provider).create();
  expect(made.said()).toContain('speed-up "early-files"');
  expect(made.provider.container(NODE).readFile("/kind/kubeadm.conf")).toContain("InitConfiguration");
});

describe("by version", () => {
  test.each(["v1.25.3", "v1.29.4", "v1.31.4"])(
    "kubeadm %s is not asked to print CoreDNS's manifest",
    async (version) => {
      const made = await world({ version });
      await made.create();
      expect(made.ran(/addon coredns/)).toEqual([expect.not.stringContaining("--print-manifest")]);
    },
  );

  test("on 1.29, kubeadm processes that talk to the API never overlap", async () => {
    const made = await world({ version: "v1.29.4" });
    const order = [];
    made.beforeExec = async (text) => {
      const name = /addon kube-proxy|addon coredns|skip-phases=preflight,certs/.exec(text)?.[0];
      if (!name) return;
      order.push(name);
      if (name.startsWith("skip"))
        await new Promise((resolve) => setTimeout(resolve, 100)).then(() => order.push("ended"));
    };
    await made.create();
    expect(order.slice(0, 2)).toEqual(["skip-phases=preflight,certs", "ended"]);
    expect(order).toHaveLength(4);
  });

  test("one newer than any that is tested draws no refusal or warning", async () => {
    const made = await world({ version: "v1.99.0" });
    await made.create({ workers: 1 });
    expect(made.events.filter(({ type }) => type === "warning")).toEqual([]);
    expectWholeCluster(made);
  });
});

test("a plain create runs kubeadm whole, one step at a time, with nothing tuned or granted", async () => {
  const made = await world();
  await made.create({ workers: 1, extensions: { plain: true } });
  expect(made.ran(/kubeadm/)).toEqual([
    expect.stringMatching(WHOLE_INIT),
    expect.stringMatching(/kubeadm join/),
  ]);
  expect(made.ran(/openssl|unpack "|iptables|flock|conflist/)).toEqual([]);
  expect(made.provider.container(NODE).readFile("/kind/kubeadm.conf")).not.toMatch(
    /ECDSA|leader-elect|qps|patches/,
  );
  expect([...made.api.objects.keys()].filter((path) => path.includes("rbac"))).toEqual([]);
  const types = made.events.flatMap(({ type }) => /^step-(s|e)/.exec(type)?.[1] ?? []);
  expect(types.join("")).toMatch(/^(se){5,}$/);
});

test.each([
  [{}, true],
  [{ plain: true }, false],
])("when kubeadm fails with %j, whether the remedy offers --plain is %s", async (extensions, offers) => {
  const made = await world();
  const provider = intercepted(made.provider, (name, [, command], proceed) =>
    name === "containers.exec" && command.argv.includes("kubeadm")
      ? Promise.resolve({ exitCode: 1, stdout: "", stderr: "no" })
      : proceed(),
  );
  const error = await failureOf(made.libraryOver(provider).create({ extensions }));
  expect(error.code).toBe("KUBEADM_FAILED");
  expect(error.remedy.includes("--plain")).toBe(offers);
});
