import { expect, test } from "vitest";
import { GIB } from "../../../src/base/sizes.ts";
import { refitFlags, reservation } from "../../../src/plan/kubeadm/reservation.ts";
import { flags, plan, V1BETA3, V1BETA4 } from "./helpers.ts";

const machine = { cpus: 8, memoryBytes: 16 * GIB };
const limited = { machine, limits: { cpus: 2, memoryBytes: 4 * GIB } };
const asKubeletReads = (value) => Object.fromEntries(value.split(",").map((pair) => pair.split("=")));

test.for([
  [{ cpus: 0.5 }, "", { cpu: "7500m", memory: "0Ki" }],
  [{ cpus: 9, memoryBytes: 15 * GIB }, "", { cpu: "0m", memory: "1048576Ki" }],
  [{ memoryBytes: 15 * GIB }, "cpu=500m,pid=100", { cpu: "500m", memory: "1048576Ki", pid: "100" }],
  [{ cpus: 2, memoryBytes: 15 * GIB }, "cpu=1,memory=1Gi", { cpu: "7000m", memory: "2097152Ki" }],
  [{ cpus: 2 }, "cpu=4,memory=1024e3", { cpu: "6000m", memory: "1000Ki" }],
  [{ cpus: 2 }, "cpu=7,memory=1024k", { cpu: "7000m", memory: "1000Ki" }],
])("limits of %j and a user's %j reserve %j", ([limits, users, reserved]) => {
  expect(asKubeletReads(reservation({ limits, machine }, users))).toEqual(reserved);
});

test.for([
  [V1BETA3, "{kind: KubeletConfiguration, systemReserved: {cpu: 500m, pid: '9'}}", 0],
  [V1BETA4, "{kind: KubeletConfiguration, systemReserved: {cpu: 500m, pid: '9'}}", 0],
  [
    V1BETA4,
    "{kind: JoinConfiguration, nodeRegistration: {kubeletExtraArgs: {system-reserved: 'cpu=500m, pid=9'}}}",
    1,
  ],
])("on %s, a limited worker keeps what is reserved by %s", async ([version, patch, patched]) => {
  const nodes = ["control-plane", "worker"].map((role, index) => ({
    role,
    kubeadmConfigPatches: index === patched ? [patch] : [],
  }));
  const { JoinConfiguration } = await plan({ nodes }, version, { nodeIndex: 1, limited });
  const given = flags(JoinConfiguration.nodeRegistration.kubeletExtraArgs).filter((flag) =>
    flag.startsWith("system-"),
  );
  expect(given.map((flag) => asKubeletReads(flag.replace("system-reserved=", "")))).toEqual([
    { cpu: "6500m", memory: "12582912Ki", pid: "9" },
  ]);
});

test.for(["", "cpu=500m,memory=1Ki"])("a user's %j stays when the machine's size changes", (users) => {
  const smaller = { ...limited, machine: { cpus: 4, memoryBytes: 8 * GIB } };
  const flagsOf = (node) => `ARGS="--v=2 --system-reserved=${reservation(node, users)}"`;
  expect(refitFlags(flagsOf(limited), smaller)).toBe(flagsOf(smaller));
});

test("a flag that is the user's alone is not refitted", () => {
  const own = "--system-reserved=cpu=500m,memory=1Gi";
  expect(refitFlags(own, limited)).toBe(own);
});
