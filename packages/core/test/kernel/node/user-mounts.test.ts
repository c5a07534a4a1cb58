import { expect, test } from "vitest";
import { sparingMounts } from "../../../src/kernel/node/user-mounts.ts";
import { proxyEnvironmentFile } from "../../../src/plan/environment.ts";

test.each([
  ["/etc/containerd/config.toml", false],
  ["/etc/containerd/", false],
  ["/etc//containerd/../containerd", false],
  ["/etc/container", true],
  ["/etc/containerd/certs.d", true],
])(
  "with a mount at %s, whether containerd's config is written in place is %s",
  async (containerPath, inPlace) => {
    const written = [];
    const node = { writeFiles: async (files) => void written.push(...files), run: async () => "" };
    const file = { path: "/etc/containerd/config.toml", content: "new", mode: 0o600 };
    await sparingMounts(node, [{ containerPath }]).writeFiles([file, { path: "/other", content: "" }]);
    expect(written.slice(0, 2)).toEqual([
      { ...file, path: inPlace ? file.path : `/usr/local/lib/kindred/covers/files${file.path}` },
      { path: "/other", content: "" },
    ]);
  },
);

test("proxy variables get a file of their own only if systemd would misread one", () => {
  const env = { HTTP_PROXY: "http://a:$b@proxy", NO_PROXY: "x,y", OTHER: "%" };
  expect(proxyEnvironmentFile(env)).toBeUndefined();
  expect(proxyEnvironmentFile({ ...env, HTTPS_PROXY: 'http://a:%40"\\@proxy' })).toBe(
    String.raw`HTTP_PROXY="http://a:\$b@proxy"
NO_PROXY="x,y"
HTTPS_PROXY="http://a:%40\"\\@proxy"
`,
  );
});
