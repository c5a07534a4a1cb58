import { expect, test } from "vitest";
import { engineFailure } from "../src/dialect/failures.ts";

// Synthetic: in the forms that the engines' sources and their users' reports give them.
test.for([
  "ports are not available: exposing port TCP 127.0.0.1:80 -> 0.0.0.0:0: listen tcp 127.0.0.1:80: bind: permission denied",
  "Ports are not available: listen tcp 0.0.0.0:50000: bind: An attempt was made to access a socket in a way forbidden by its access permissions.",
  "error while calling PortManager.AddPort(): cannot expose privileged port 80, you can add 'net.ipv4.ip_unprivileged_port_start=80'",
  "rootlessport cannot expose privileged port 80",
  'something went wrong with the request: "listen tcp 127.0.0.1:80: bind: permission denied"',
])("a port that is closed to the user is not called taken: %s", (complaint) => {
  expect(engineFailure("start", complaint).code).toBe("PORT_DENIED");
});

test("a bind mount that is denied is no port", () => {
  expect(engineFailure("start", "cannot bind mount /data: permission denied").code).toBe("ENGINE_ERROR");
});
