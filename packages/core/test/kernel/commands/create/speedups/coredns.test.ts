import { expect, test } from "vitest";
import { renderCoreDns } from "../../../../../src/kernel/commands/create/speedups/coredns.ts";
import { Context } from "../../../../../src/kernel/context/context.ts";
import { parseKubernetesVersion } from "../../../../../src/plan/kubeadm/version.ts";

const deployment = (probe) =>
  `apiVersion: apps/v1\nkind: Deployment\nspec: { template: { spec: { containers: [{ readinessProbe: ${probe} }] } } }\n`;
const SERVICE = "---\napiVersion: v1\nkind: Service\n";

function render(output) {
  const handle = { name: "node", run: async () => output };
  const context = new Context({ scope: { features: async () => [] }, emit: () => undefined });
  return renderCoreDns(context, { handle, documents: [], version: parseKubernetesVersion("v1.34.0") });
}
const probeOf = ([{ spec }]) => spec.template.spec.containers[0].readinessProbe;

test("the readiness probe looks every second", async () => {
  const objects = await render(`---\n${deployment("{}")}${SERVICE}`);
  expect(probeOf(objects)).toEqual({ periodSeconds: 1, failureThreshold: 30 });
});

test("a patched Deployment is read as kubeadm prints it, and its own period stands", async () => {
  const notice = '[patches] Reading patches from path "/patches"\n';
  const objects = await render(`${notice}---${deployment("{ periodSeconds: 5 }")}${SERVICE}`);
  expect(objects.map(({ kind }) => kind)).toEqual(["Deployment", "Service"]);
  expect(probeOf(objects).periodSeconds).toBe(5);
});
