import { expect, test } from "vitest";
import { chooseTests } from "../src/choose.ts";
import { parseOptions } from "../src/options.ts";

const CONFORMANCE = ["a", "b", "c", "d", "e"].map((name) => `${name} [Conformance]`);
const ALL = ["f [NodeConformance]", "g [Feature:LoadBalancer]", ...CONFORMANCE.toReversed()];

const choose = (...args: string[]): string[] => chooseTests(ALL, parseOptions(args));

test("the parts together hold each Conformance test once", () => {
  expect([1, 2, 3].flatMap((part) => choose("--part", `${part}/3`)).sort()).toEqual(CONFORMANCE);
});

test("--focus chooses within the suite", () => {
  expect(choose("--focus", "^[bg]")).toEqual(["b [Conformance]"]);
  expect(choose("--focus", "^[bg]", "--suite", "load-balancers")).toEqual(["g [Feature:LoadBalancer]"]);
});

test.each([
  ["--focus nothing", "No test matches"],
  ["--quick", "only 0 of the tests"],
  ["--part 4/3", "--part takes"],
  ["--parallel 0", "--parallel takes"],
  ["--after lunch", "--after takes one of rewind, restore"],
  ["--kind --after rewind", "--kind goes with none"],
])("%s is refused", (args, message) => {
  expect(() => choose(...args.split(" "))).toThrow(message);
});
