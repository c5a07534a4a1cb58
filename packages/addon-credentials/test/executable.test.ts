import fc from "fast-check";
import { expect, test } from "vitest";
import { inspectExecutable } from "../src/executable.ts";
import { elf } from "./elf.ts";

const inspect = (content: string | Buffer) => inspectExecutable(Buffer.from(content), "amd64");

test.each([
  ["a static program", elf(), []],
  ["a dynamic program", elf({ loader: "/lib/ld-musl-x86_64.so.1" }), ["/lib/ld-musl-x86_64.so.1"]],
  ["a script", "#! /bin/sh -e\necho", ["/bin/sh"]],
  ["a script run through env", "#!/usr/bin/env -S A=1 node --flag\n", ["/usr/bin/env", "node"]],
])("finds what %s needs", (_, content, programs) => {
  expect(inspect(content)).toMatchObject({ needs: programs.map((program) => ({ program })) });
});

test.each([
  [Buffer.from("cffaedfe0c000001", "hex"), "macOS"],
  [Buffer.from("cafebabe00000002", "hex"), "macOS"],
  ["MZ\x90\0", "Windows program"],
  [elf({ machine: 183 }), "built for arm64, but nodes are amd64"],
  [elf({ system: 9 }), "FreeBSD"],
  [elf().subarray(0, 100), "incomplete"],
  ["#!/bin/sh\r\necho", "Windows line endings"],
  ["#!bash\n", "full path"],
  ["<html>Not Found</html>", "neither"],
  ["", "neither"],
])("refuses file %# as: $1", (content, problem) => {
  expect(inspect(content).problem).toContain(problem);
});

test("a damaged program gets a verdict, never a crash", () => {
  const damage = fc.array(fc.tuple(fc.integer({ min: 4, max: 119 }), fc.nat(255)), { maxLength: 8 });
  fc.assert(
    fc.property(damage, fc.nat(140), (changes, length) => {
      const file = elf({ loader: "/lib/ld.so" });
      for (const [offset, byte] of changes) file[offset] = byte;
      expect(Object.keys(inspect(file.subarray(0, length)))[0]).toMatch(/^(problem|needs)$/);
    }),
    { seed: 1, numRuns: 500 },
  );
});
