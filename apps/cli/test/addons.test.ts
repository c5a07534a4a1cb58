import { beforeEach, expect, test, vi } from "vitest";
import { fakeProvider } from "../../../packages/provider-kit/src/testing/index.ts";
import { kindred } from "./harness.ts";

const installed = vi.hoisted(() => ({ addons: [], loads: 0 }));
vi.mock("../src/addons/plugins.ts", () => ({
  pluginOptions: () => ({}),
  discoverAddons: async () => (installed.loads++, installed.addons),
}));

const schema = {
  "~standard": {
    version: 1,
    vendor: "test",
    validate: (value) => ({ value }),
    jsonSchema: { input: () => ({}), output: () => ({}) },
  },
};
const greeter = {
  key: "greeter",
  schema,
  configure: ({ word }) => ({ kubeletArgs: { greeting: word } }),
  flags: [
    {
      usage: "--greet [word]",
      description: "greet",
      settings(word = "hi") {
        if (word === "bye") throw new Error("Give a greeting.");
        return { word };
      },
    },
  ],
  commands: [
    {
      path: "say hello",
      description: "Say hello",
      takesCluster: true,
      arguments: [{ usage: "<whom>", description: "whom to greet" }],
      options: [{ usage: "--times <count>", description: "how often", parse: Number }],
      run: async ({ arguments: [whom], options, cluster, env, print }) =>
        print([whom, options.times, cluster.name, env.LANG].join()),
    },
  ],
};
beforeEach(() => void Object.assign(installed, { addons: [greeter], loads: 0 }));

test.each([
  ["config render --greet", "value: hi"],
  ["--greet=hey config render", "value: hey"],
  ["say hello you --times 02 -n dev", "you,2,dev,C"],
  ["--help", "Say hello"],
  ["complete -- say h", "hello\tSay hello"],
])("`%s` prints %j", async (line, text) => {
  expect(await kindred(line, { env: { LANG: "C" } })).toMatchObject({
    status: 0,
    stdout: expect.stringContaining(text),
  });
});

test.each([
  ["config render --greet=bye", "'--greet [word]' argument 'bye' is invalid.\nGive a greeting."],
  ["say hello", "missing required argument 'whom'"],
  ["create cluster --cloud-provider", "needs the package @kindred/ccm"],
])("`%s` is refused", async (line, cause) => {
  expect(await kindred(line)).toMatchObject({ status: 1, stderr: expect.stringContaining(cause) });
});

test.each([
  { flags: [{ usage: "--image <image>", description: "" }] },
  { commands: [{ path: "config schema", description: "", run: () => expect.unreachable() }] },
])("an addon cannot take over what kindred has: %j", async (clash) => {
  installed.addons = [{ key: "rude", schema, ...clash }];
  expect(await kindred("config render")).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('addon "rude" cannot extend'),
  });
  expect((await kindred("config render --quiet")).stderr).toBe("");
});

test("a command that no addon can extend loads none", async () => {
  expect((await kindred("get clusters", { provider: fakeProvider() })).status).toBe(0);
  expect(installed.loads).toBe(0);
});
