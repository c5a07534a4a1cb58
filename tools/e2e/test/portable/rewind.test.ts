import { describe } from "vitest";
import { useCluster } from "../../src/index.ts";
import { contentsTests } from "../suites/rewind-contents.ts";
import { rewindTests } from "../suites/rewind.ts";

const cluster = useCluster({ name: "rewind" });
rewindTests(cluster);
// One of these makes system calls by their numbers.
describe.runIf(process.arch === "x64")("on x86-64", () => contentsTests(cluster));
