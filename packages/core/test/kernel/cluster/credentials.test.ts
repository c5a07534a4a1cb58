import { expect, test } from "vitest";
import { publishedEndpoint, serverUrl } from "../../../src/kernel/cluster/credentials.ts";

test.each([
  ["", "https://127.0.0.1:33843"],
  ["0.0.0.0", "https://127.0.0.1:33843"],
  ["::", "https://[::1]:33843"],
  ["::1", "https://[::1]:33843"],
  ["192.0.2.7", "https://192.0.2.7:33843"],
])("a port published on %j is dialled as %s", (hostAddress, url) => {
  const ports = [
    { containerPort: 80, protocol: "tcp", hostAddress, hostPort: 8080 },
    { containerPort: 6443, protocol: "tcp", hostAddress, hostPort: 33843 },
  ];
  expect(serverUrl(publishedEndpoint(ports))).toBe(url);
});

test("a port that is open on every address of another machine is dialled by that machine's name", () => {
  const port = {
    containerPort: 6443,
    protocol: "tcp",
    hostAddress: "0.0.0.0",
    hostPort: 6443,
    remoteHost: "docker",
  };
  expect(serverUrl(publishedEndpoint([port]))).toBe("https://docker:6443");
});
