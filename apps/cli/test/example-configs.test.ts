import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { kindred } from "./harness.ts";

const ROOT = new URL("../../../", import.meta.url);
const read = (path: string) => readFileSync(new URL(path, ROOT), "utf8");
const HEADER = "kind: Cluster\napiVersion: kind.x-k8s.io/v1alpha4\n";

const examples = readdirSync(new URL("examples/configs", ROOT)).map((name) => [
  name,
  read(`examples/configs/${name}`),
]);
const reference = read("docs/reference/configuration.md");
const snippets = [...reference.matchAll(/^```yaml\n(.*?)^```/gms)].map(([, text = ""], index) => [
  `snippet ${index + 1} of the reference`,
  text.startsWith(HEADER) ? text : HEADER + text,
]);

test.each([...examples, ...snippets])(
  "%s renders for both kubeadm versions without a warning",
  async (_, stdin) => {
    for (const version of ["1.35.0", "1.36.0"]) {
      const result = await kindred(`config render --config - --kubernetes-version ${version} -o json`, {
        stdin,
      });
      expect(result).toMatchObject({ status: 0, stderr: "" });
      expect(JSON.parse(result.stdout).nodes[0].kubeadm[0].kubernetesVersion).toBe(`v${version}`);
    }
  },
);

test("the reference names every field of a Cluster", async () => {
  const { definitions } = JSON.parse((await kindred("config schema")).stdout);
  const fields = new Set<string>();
  JSON.stringify(definitions.Cluster, (key, value) => {
    if (key === "properties") for (const field of Object.keys(value)) fields.add(field);
    return value;
  });
  expect(fields).toContain("selinuxRelabel");
  expect([...fields].filter((field) => !new RegExp(`\`${field}\`|\\b${field}:`).test(reference))).toEqual([]);
});
