import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { normalize } from "../src/arguments/normalize.ts";
import { parseDuration } from "../src/arguments/values.ts";
import { buildProgram } from "../src/program.ts";
import { hostFor, kindred } from "./harness.ts";

describe("durations", () => {
  test.each([
    ["0", 0],
    ["0s", 0],
    ["90s", 90_000],
    ["1m30s", 90_000],
    ["1.5h", 5_400_000],
    [".5s", 500],
    ["300ms", 300],
    ["1ns", 1],
    ["+2m", 120_000],
    ["-5s", 0],
    ["9999h", 2 ** 31 - 1],
  ])("%s is %i ms", (text, milliseconds) => expect(parseDuration(text)).toBe(milliseconds));

  test.each(["", "60", "s", "1d", "1m30", "1 m", "1m 30s", "1e3s", "--1s"])("%j is refused", (text) =>
    expect(() => parseDuration(text)).toThrow("unit"),
  );

  test("terms add up", () => {
    const term = fc.tuple(
      fc.nat(99),
      fc.constantFrom(["h", 3_600_000], ["m", 60_000], ["s", 1000], ["ms", 1]),
    );
    const property = fc.property(fc.array(term, { minLength: 1, maxLength: 5 }), (terms) => {
      const text = terms.map(([count, [unit]]) => `${count}${unit}`).join("");
      expect(parseDuration(text)).toBe(terms.reduce((sum, [count, [, ms]]) => sum + count * ms, 0));
    });
    fc.assert(property, { seed: 1 });
  });
});

describe("kind's flag syntax", () => {
  const { program } = buildProgram(hostFor([]));

  test.each([
    ["create cluster -n=dev", "create cluster -n dev"],
    ["--name dev create cluster", "create cluster --name dev"],
    ["create -v=2 --name cluster cluster", "create cluster -v 2 --name cluster"],
    ["create cluster --retain=true", "create cluster --retain"],
    ["create cluster --retain --retain=false", "create cluster"],
    ["create cluster --config=- --ready=2m", "create cluster --config - --ready=2m"],
    ["create cluster --name -n=x", "create cluster --name -n=x"],
    ["delete clusters -- --all=true", "delete clusters -- --all=true"],
    ["help get nodes", "get nodes --help"],
  ])("%s means %s", (line, meaning) =>
    expect(normalize(program, line.split(" ")).args.join(" ")).toBe(meaning),
  );

  test("a flag's value is never taken for anything else", () => {
    const value = fc.oneof(fc.string(), fc.constantFrom("cluster", "--", "-q", "--retain=false", "a=b\nc"));
    const property = fc.property(value, (text) => {
      for (const flag of [["--config", text], [`--config=${text}`]]) {
        const { args } = normalize(program, ["create", ...flag, "cluster"]);
        expect(args).toEqual(["create", "cluster", "--config", text]);
      }
    });
    fc.assert(property, { seed: 1 });
  });
});

describe("usage", () => {
  test.each(["", "--help", "help", "get nodes -h"])("%j prints help on stdout and succeeds", async (line) => {
    expect(await kindred(line)).toEqual({ status: 0, stdout: expect.stringMatching(/^Usage: /), stderr: "" });
  });

  test.each(["build", "completion", "create", "delete", "export", "get", "load"])(
    "bare %s prints help and fails",
    async (group) => {
      expect(await kindred(group)).toEqual({
        status: 1,
        stdout: expect.stringContaining(`Usage: kindred ${group}`),
        stderr: "ERROR: Subcommand is required\n",
      });
    },
  );

  test.each([
    ["craete cluster", "Did you mean create?"],
    ["get clusterz", "Did you mean clusters?"],
    ["create cluster --nmae x", "Did you mean --name?"],
    ["delete cluster dev", "use --name dev"],
    ["create cluster --wait 60", "such as 60s"],
    ["create cluster --ready=0s", "above zero"],
    ["create cluster --workers -1", "whole number"],
    ["create cluster --registry=70000", "from 1 to 65535"],
    ["create cluster --name", "argument missing"],
    ["get clusters -o yaml", "json"],
    ["delete clusters", "--all"],
    ["build node-image --type release v1.34", "as in v1.34.0"],
  ])("%s fails with the fix and no usage text", async (line, fix) => {
    const { status, stdout, stderr } = await kindred(line);
    expect({ status, stdout }).toEqual({ status: 1, stdout: "" });
    expect(stderr).toMatch(/^ERROR: .*\n.+\n$/);
    expect(stderr).toContain(fix);
  });

  test("-q drops errors too, wherever it stands", async () => {
    for (const line of ["-q build node-image v1.34", "get clusters --bogus --quiet=true"]) {
      expect(await kindred(line)).toEqual({ status: 1, stdout: "", stderr: "" });
    }
  });

  test("-v 1 adds the stack trace", async () => {
    expect((await kindred("delete clusters -v 1")).stderr).toMatch(/\n +at .*delete\.ts/);
  });
});

describe("versions", () => {
  const versions = (launcher) =>
    Promise.all(
      ["version", "version -q", "--version"].map(async (line) => (await kindred(line, { launcher })).stdout),
    );

  test.each(["/usr/bin/kind", "/opt/kindred/bin/kind.js"])(
    "as %s, it reports a kind release",
    async (launcher) => {
      expect(await versions(launcher)).toEqual([
        expect.stringMatching(/^kind v0\.31\.0 \S+ \w+\/(amd64|arm64)\n$/),
        "0.31.0\n",
        "kind version 0.31.0\n",
      ]);
    },
  );

  test("as kindred, it reports its own", async () => {
    const { version } = (await import("../package.json")).default;
    expect(await versions("/usr/bin/kindred")).toEqual([
      expect.stringContaining(`kindred v${version} node`),
      `${version}\n`,
      `kindred version ${version}\n`,
    ]);
  });
});
