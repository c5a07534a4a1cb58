import fc from "fast-check";
import { expect, test } from "vitest";
import { loadConfig } from "../../../src/plan/config/load.ts";
import { formatMemory, parseCpus, parseMemory } from "../../../src/plan/config/quantities.ts";
import { limitsOf } from "../../../src/plan/nodes.ts";

const GIB = 2 ** 30;
const load = (resources, warnings = []) =>
  loadConfig({
    name: "dev",
    workers: 2,
    extensions: { resources },
    addons: [],
    emit: ({ message }) => warnings.push(message),
  });

test.for([
  ["2Gi", 2 * GIB],
  ["2 GiB", 2 * GIB],
  ["2gi", 2 * GIB],
  ["2g", 2 * GIB],
  ["512m", GIB / 2],
  ["1.5Gi", 1.5 * GIB],
  ["2G", 2e9],
  ["2 GB", 2e9],
  ["2\u00a0GB", 2e9],
  ["2gb", 2e9],
  ["2147483648", 2 * GIB],
  ["2,5 GB", undefined],
  ["-1Gi", undefined],
  ["50%", undefined],
])("the memory %s is %s bytes", ([text, bytes]) => expect(parseMemory(text)).toBe(bytes));

test.for([
  ["2", 2],
  [".5", 0.5],
  ["500m", 0.5],
  ["2 cores", 2],
  ["1,5", undefined],
  ["500M", undefined],
])("the CPU limit %s is %s cores", ([text, cores]) => expect(parseCpus(text)).toBe(cores));

test("any size is printed so that it reads back the same", () => {
  const sizes = fc
    .tuple(fc.nat(9999), fc.constantFrom(1, 1e6, 2 ** 20, 1e9, GIB))
    .map(([count, unit]) => count * unit);
  fc.assert(
    fc.property(sizes, (bytes) => void expect(parseMemory(formatMemory(bytes))).toBe(bytes)),
    { seed: 1 },
  );
});

test("a node's name goes before its role, one limit at a time", async () => {
  const config = await load({
    worker: { cpus: 1, memory: "1Gi" },
    worker2: { cpus: 2 },
    "dev-worker": { memory: "2Gi" },
  });
  const of = (name, role = "worker") => limitsOf(config, { name, role });
  expect([
    of("dev-worker"),
    of("dev-worker2"),
    of("dev-worker3"),
    of("dev-control-plane", "control-plane"),
  ]).toEqual([
    { cpus: 1, memoryBytes: 2 * GIB },
    { cpus: 2, memoryBytes: GIB },
    { cpus: 1, memoryBytes: GIB },
    undefined,
  ]);
});

test.for([
  [{ worker: { memory: 2048 } }, "a worker does not boot in 2048 bytes of memory; give it at least 256Mi"],
  [{ worker: { memory: "2,5 GB" } }, "expected a size, such as 2Gi or 512Mi"],
  [{ worker: { cpus: 0 } }, "give it at least 0.25"],
  [{ "control-plane": { memory: "512Mi" } }, "give it at least 1Gi"],
  [{ workers: { cpus: 1 } }, 'did you mean "worker"?'],
  [{ worker: { cpu: 1 } }, 'did you mean "cpus"?'],
  [{ worker: { limits: { cpu: 1 } } }, "directly under the role or node"],
])("%j is refused", ([resources, words]) => expect(load(resources)).rejects.toThrow(words));

test("limits for a node that is not there draw a warning", async () => {
  const warnings = [];
  await load({ worker7: { cpus: 1 } }, warnings);
  expect(warnings).toEqual([expect.stringContaining('there is no node "dev-worker7"')]);
});
