import { execFileSync } from "node:child_process";
import process from "node:process";
import docker from "@kindred/provider-docker";

/** The fixture points KUBECONFIG at the test's cluster. */
export const kubectl = (args, input) =>
  execFileSync("kubectl", args, { input, encoding: "utf8", stdio: "pipe" });

export const applyTeam = (name, pods) =>
  kubectl(
    ["apply", "-f", "-"],
    JSON.stringify({ apiVersion: "example.com/v1", kind: "Team", metadata: { name }, spec: { pods } }),
  );

export const options = {
  name: "teams",
  provider: docker(),
  image: process.env.NODE_IMAGE,
  inputs: ["crd.yaml"],
  setup() {
    kubectl(["apply", "-f", "crd.yaml"]);
  },
};
