import { describeRegistry } from "../suites/registry.ts";

const inlineMirror = `[plugins."io.containerd.grpc.v1.cri".registry.mirrors."mine.test"]
endpoint = ["http://mine.test:5000"]`;

await describeRegistry({ provider: "docker", thorough: true });
await describeRegistry({
  provider: "podman",
  title: "beside registry.mirrors",
  config: { containerdConfigPatches: [inlineMirror] },
});
await describeRegistry({ provider: "nerdctl" });
