import fc from "fast-check";
import { expect, test } from "vitest";
import { engineFailure } from "../src/dialect/failures.ts";
import { splitLabels } from "../src/dialect/labels.ts";
import { readState } from "../src/dialect/states.ts";
import { redacted } from "../src/index.ts";

test("splits joined labels rightly or not at all", () => {
  const key = fc.stringMatching(/^io\.[a-z]{1,5}$/);
  const value = fc.string({ unit: fc.constantFrom("a", ",", "=", " ", '"') });
  fc.assert(
    fc.property(fc.dictionary(key, value, { noNullPrototype: true }), (labels) => {
      const joined = Object.entries(labels)
        .map((pair) => pair.join("="))
        .join(",");
      expect(splitLabels(joined)).toEqual(Object.values(labels).join("").includes(",") ? undefined : labels);
    }),
    { seed: 1 },
  );
});

test("hides credentials and variables in a report, and nothing else", () => {
  const image = "node:v1@sha256:abc";
  const report = {
    HttpProxy: "http://me:p@ss@proxy:3128",
    HttpsProxy: "me:pass@proxy:3128",
    Config: { Env: ["TOKEN=a=b"], image },
  };
  expect(redacted(report)).toEqual({
    HttpProxy: "http://***@proxy:3128",
    HttpsProxy: "***@proxy:3128",
    Config: { Env: ["TOKEN=***"], image },
  });
});

test("quotes an engine without its log format, warnings or credentials", () => {
  const complaint = [
    'time="2026-01-01T00:00:00Z" level=warning msg="unable to determine buildctl version"',
    'time="2026-01-01T00:00:00Z" level=fatal msg="bad proxy \\"http://me:pass@proxy\\""',
  ].join("\n");
  expect(engineFailure("nerdctl pull", complaint).message).toBe(
    'nerdctl pull failed: bad proxy "http://***@proxy"',
  );
});

// Synthetic: in the forms that the engines' sources give them.
test.for([
  ["PORT_IN_USE", "Error starting userland proxy: listen tcp4 127.0.0.1:80: bind: address already in use"],
  ["PORT_IN_USE", "failed to bind host port for 127.0.0.1:80:172.18.0.2:80/tcp: address already in use"],
  ["PORT_IN_USE", "failed to bind host port 127.0.0.1:80/tcp: address already in use"],
  ["ENGINE_ERROR", "failed to bind host port 192.0.2.1:80/tcp: cannot assign requested address"],
  ["ADDRESS_IN_USE", "failed to set up container networking: Address already in use"],
  ["NOT_FOUND", "app: image not known"],
  ["NOT_RUNNING", "no running task found"],
])("gives %s for: %s", ([code, complaint]) => {
  expect(engineFailure("start", complaint).code).toBe(code);
});

test.for([
  [["running", "Up", "Up 2 seconds", "stopping"], { running: true }],
  [["paused", "Paused", "pausing", "Up 2 seconds (Paused)"], { running: true, paused: true }],
  [
    ["created", "initialized", "restarting", "Exited (0)", "stopped", "removing", "dead", "unknown"],
    { running: false },
  ],
])("reads the states %j", ([words, state]) => {
  expect(words.map(readState)).toEqual(words.map(() => state));
});
