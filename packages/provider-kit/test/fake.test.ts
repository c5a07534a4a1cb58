import { setTimeout as delay } from "node:timers/promises";
import { expect, test } from "vitest";
import {
  describeConformance,
  fakeProvider,
  type FakeAnswer,
  type FakeCommand,
} from "../src/testing/index.ts";
import { archiveOf, entriesOf } from "../src/testing/archive.ts";

/** The fake runs no programs, so this plays the few that the suite runs, from the container's state. */
async function busybox({ container, argv, stdin, signal }: FakeCommand): Promise<FakeAnswer> {
  const { spec } = container;
  const [program, ...args] = argv;
  const files: Record<string, string | undefined> = {
    "/proc/mounts": spec.mounts?.map(({ type, target }) => `${type} ${target} ${type} rw`).join("\n"),
    "/proc/sys/net/ipv4/ip_default_ttl": spec.sysctls?.["net.ipv4.ip_default_ttl"],
  };
  switch (program === "sh" ? args[1] : program) {
    case "echo":
      return { stdout: `${args.join(" ")}\n` };
    case "cat":
      return {
        stdout:
          args.length === 0 ? stdin : args.map((path) => files[path] ?? container.readFile(path)).join(""),
      };
    case "test":
      return { exitCode: container.readFile(args[1] ?? "") === undefined ? 1 : 0 };
    case "touch":
      return { exitCode: spec.mounts?.some((mount) => mount.type === "volume" && mount.readOnly) ? 1 : 0 };
    case "stat": {
      const found = await Promise.all(
        args.slice(2).map((path) => entriesOf(provider.containers.copyOut(spec.name, path, {}))),
      );
      return { stdout: found.map(([file]) => `${file?.uid}:${file?.gid}\n`).join("") };
    }
    case "ping": {
      const [peer] = await provider.containers.inspect(args.slice(2), {});
      return { stdout: `PING (${peer?.networks[0]?.ipv4})` };
    }
    case "sleep":
      return delay(Number(args[0]) * 1000, {}, { signal }).catch(() => ({ exitCode: 143 }));
    case "readlink":
      return { stdout: spec.machine ? "/dev/console" : "pipe:[1]" };
    case "mount":
      return { exitCode: spec.machine ? 0 : 1 };
    case "echo out; echo err >&2; exit 3":
      return { exitCode: 3, stdout: "out\n", stderr: "err\n" };
    case 'echo "$0" >&2; exit 1':
      return { exitCode: 1, stderr: `${args[2]}\n` };
    case 'echo "$0" > /proc/1/fd/1':
      container.log(args[2] ?? "");
      return {};
    case 'hostname; id -u; echo "$SECRET"; echo "[${EMPTY-unset}]"':
      return {
        stdout: [spec.hostname, spec.user, spec.env?.SECRET, `[${spec.env?.EMPTY ?? "unset"}]`].join("\n"),
      };
    default:
      return { exitCode: 127 };
  }
}

const capabilities = {
  copiesWhileStopped: true,
  fixedAddresses: true,
  leavesVolumesEmpty: true,
  picksHostPorts: true,
  publishesLocally: false,
};

const provider = fakeProvider({
  info: { capabilities },
  images: [{ names: ["busybox:1"], files: { "/etc/passwd": "root:x:0:0" } }, "other:1"],
  registry: ["registry.example/app:1"],
  exec: busybox,
  logs(container) {
    const script = container.spec.argv?.[2] ?? "";
    const exitCode = /exit (\d+)/.exec(script)?.[1];
    if (exitCode) container.exit(Number(exitCode));
    return [...script.matchAll(/echo (\w+)/g)].map((match) => match[1] ?? "");
  },
});

describeConformance("the fake", {
  provider,
  image: "busybox:1",
  otherImage: "other:1",
  pause: async (name) => provider.container(name).pause(),
  registry: { present: "registry.example/app:1", absent: "registry.example/absent:1" },
});

test("refuses what its capabilities deny", async () => {
  const lacking = { copiesWhileStopped: false, fixedAddresses: false, picksHostPorts: false };
  const { containers, networks } = fakeProvider({
    images: ["app"],
    info: { capabilities: { ...capabilities, ...lacking } },
  });
  await networks.create({ name: "net", subnets: [{ cidr: "10.0.0.0/24" }] }, {});
  const spec = { name: "app", image: "app" };
  const ports = [{ containerPort: 80, protocol: "tcp", hostAddress: "" }] as const;
  await expect(containers.create({ ...spec, ports }, {})).rejects.toThrow("cannot pick a host port");
  await expect(
    containers.create({ ...spec, network: { name: "net", ipv4: "10.0.0.9" } }, {}),
  ).rejects.toMatchObject({ code: "FIXED_ADDRESS_UNSUPPORTED" });

  await containers.create(spec, {});
  const copies = () =>
    Promise.allSettled([
      containers.copyIn("app", "/", archiveOf([]), {}),
      entriesOf(containers.copyOut("app", "/etc", {})),
    ]);
  expect(await copies()).toMatchObject(Array(2).fill({ reason: { code: "NOT_RUNNING" } }));
  await containers.start("app", {});
  expect(await copies()).toMatchObject(Array(2).fill({ status: "fulfilled" }));
});
