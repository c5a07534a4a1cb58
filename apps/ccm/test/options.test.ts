import { expect, test } from "vitest";
import { parseListenAddress, parseOptions } from "../src/options.ts";

test("the flag beats kindred's variable, which beats kind's", () => {
  const env = { KINDRED_PROVIDER: "podman", KIND_EXPERIMENTAL_PROVIDER: "nerdctl" };
  expect(parseOptions(["--provider", "docker"], env).provider).toBe("docker");
  expect(parseOptions([], env).provider).toBe("podman");
  expect(parseOptions([], { ...env, KINDRED_PROVIDER: "" }).provider).toBe("nerdctl");
  expect(parseOptions([], {}).provider).toBeUndefined();
});

test("--cluster adds up", () => {
  expect(parseOptions(["--cluster", "a,b", "--cluster=c"], {}).clusters).toEqual(["a", "b", "c"]);
});

test.each([
  ["9090", "127.0.0.1"],
  [":9090", "127.0.0.1"],
  ["0.0.0.0:9090", "0.0.0.0"],
  ["[::1]:9090", "::1"],
])("metrics at %s listen on %s", (text, host) => {
  expect(parseListenAddress(text)).toEqual({ host, port: 9090 });
});

test.each(["", "0", "65536", "::1:9090", "example.com:9090", "http"])(
  "%j is not a listen address",
  (text) => {
    expect(() => parseListenAddress(text)).toThrow(/Give a port/);
  },
);
