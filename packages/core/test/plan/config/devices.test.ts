import fc from "fast-check";
import { expect, test } from "vitest";
import { formatGpus, parseDevice, parseGpus } from "../../../src/plan/config/device-syntax.ts";
import { devicesOf } from "../../../src/plan/devices.ts";
import { EXTENSIONS, load, refusal, SEEDED } from "./helpers.ts";

const BY_PATH = "/dev/disk/by-path/pci-0000:00:14.0";

test.for([
  ["/dev/dri/", { type: "host", source: "/dev/dri", target: "/dev/dri" }],
  ["/dev/ttyUSB0:/dev/modem:rwm", { type: "host", source: "/dev/ttyUSB0", target: "/dev/modem" }],
  [BY_PATH, { type: "host", source: BY_PATH, target: BY_PATH }],
  ["nvidia.com/gpu=0:1", { type: "cdi", name: "nvidia.com/gpu=0:1" }],
  ...[
    "kvm",
    "/",
    "/dev",
    "/dev/../etc",
    "/dev/kvm:r",
    "/a:/b:/c",
    "/dev/a\nb",
    "nvidia.com/gpu",
    "-a/b=c",
  ].map((text) => [text]),
])("the device %j is %j", ([text, device]) => {
  expect(parseDevice(text)).toEqual(device);
});

test.for([
  ["all", ["all"]],
  ["2", ["0", "1"]],
  ["count=-1", ["all"]],
  ['"device=0,2"', ["0", "2"]],
  ["device=0,GPU-3a23,driver=nvidia", ["0", "GPU-3a23"]],
  ['all,"capabilities=compute,utility"', ["all"]],
  ["capabilities=utility", ["0"]],
  ["none", []],
  ...["", "some", "1,2", "2,device=0", "device=", "driver=amd", "1e9", "99999", "options=a"].map((text) => [
    text,
  ]),
])("the GPUs %j are %j", ([text, names]) => {
  expect(parseGpus(text)).toEqual(names);
});

test("any choice of GPUs reads back as the config holds it", () => {
  const pieces = fc.constantFrom("all", "device=", "count=", "0", "2", ",", '"', "=", "GPU-a");
  const property = fc.property(fc.array(pieces, { maxLength: 6 }), (parts) => {
    const names = parseGpus(parts.join(""));
    if (names?.length) expect(formatGpus(parseGpus(formatGpus(names)))).toBe(formatGpus(names));
  });
  fc.assert(property, SEEDED);
});

test("a node's own list takes the place of its role's, and all get the GPUs", async () => {
  const config = await load(`${EXTENSIONS}gpus: 1\ndevices: { worker: [/dev/kvm], worker2: [] }`, {
    workers: 2,
  });
  const count = (name) => devicesOf(config, { name, role: "worker" }).length;
  expect([config.extensions.gpus, count("kind-worker"), count("kind-worker2")]).toEqual(["device=0", 2, 1]);
});

test.for([
  ["devices: { worker: [kvm] }", "expected a path such as /dev/kvm"],
  ["devices: { wroker: [/dev/kvm] }", 'did you mean "worker"'],
  ["devices: { worker: [/dev/a:/dev/c, /dev/b:/dev/c] }", "/dev/c"],
  ["gpus: some", 'expected "all"'],
  ["gpus: all\napiOnly: true", "needs a Node"],
])("%j is refused", async ([fields, message]) => {
  expect(await refusal(EXTENSIONS + fields)).toContain(message);
});
