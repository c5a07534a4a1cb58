import { X509Certificate } from "node:crypto";
import { expect } from "vitest";
import easeFirstPods from "../../../src/kernel/boot/scripts/ease-first-pods.sh";
import restrictOomScores from "../../../src/kernel/boot/scripts/restrict-oom-scores.sh";
import sign from "../../../src/kernel/boot/scripts/sign-certificates.sh";
import { onLinux, scratchFolder } from "../../scratch-folder.ts";

const PODS = "kubelet.slice/kubelet-kubepods.slice";
const BEST_EFFORT = `${PODS}/kubelet-kubepods-besteffort.slice`;

onLinux("a serving certificate is made only where there is neither it nor its key", () => {
  const node = scratchFolder({ "a/a.crt": "theirs", "b/b.key": "theirs" });
  const args = ["a", "b", "c"].flatMap((name) => [node.path(`${name}/${name}`), name, `DNS:${name}.test`]);
  expect(node.run(sign, args).status).toBe(0);
  expect([node.read("a/a.crt"), node.read("b/b.key")]).toEqual(["theirs", "theirs"]);
  expect([node.exists("a/a.key"), node.exists("b/b.crt")]).toEqual([false, false]);
  expect(new X509Certificate(node.read("c/c.crt")).subjectAltName).toBe("DNS:c.test");
});

onLinux("on cgroup v2, BestEffort pods get the weight of one core", () => {
  const weight = `sys/fs/cgroup/${BEST_EFFORT}/cpu.weight`;
  const node = scratchFolder({ "sys/fs/cgroup/cgroup.controllers": "cpu", [weight]: "1\n" });
  expect(node.run(easeFirstPods, ["2"])).toMatchObject({ status: 0, stderr: "" });
  expect([node.read(weight), node.exists("sys/fs/cgroup/devices")]).toEqual(["100\n", false]);
});

onLinux("on cgroup v1 they get shares, and a process keeps each slice's directory in place", () => {
  const shares = `sys/fs/cgroup/cpu,cpuacct/${BEST_EFFORT}/cpu.shares`;
  const node = scratchFolder({ [shares]: "2\n" });
  expect(node.run(easeFirstPods, ["2"])).toMatchObject({ status: 0, stderr: "" });
  expect(node.read(shares)).toBe("2048\n");
  for (const slice of [BEST_EFFORT, `${PODS}/kubelet-kubepods-burstable.slice`])
    expect(node.read(`sys/fs/cgroup/devices/${slice}/cgroup.procs`)).toMatch(/^\d+\n$/);
});

onLinux.each([
  ["is changed without CAP_SYS_RESOURCE", "000001fffeffffff", "/", true],
  ["is left alone with it", "000001ffffffffff", "/", false],
  ["is left alone if the user has mounted it", "000001fffeffffff", "/etc/containerd", false],
])("containerd's config %s", (_, capabilities, mount, restricts) => {
  const node = scratchFolder({
    "proc/1/status": `Name:\tsystemd\nCapEff:\t${capabilities}\nCapBnd:\t0\n`,
    "bin/findmnt": `#!/bin/sh\necho ${mount}\n`,
    "config.toml": "  restrict_oom_score_adj = false\n",
  });
  expect(node.run(restrictOomScores, [node.path("config.toml")]).status).toBe(0);
  expect(node.read("config.toml")).toBe(`  restrict_oom_score_adj = ${restricts}\n`);
});
