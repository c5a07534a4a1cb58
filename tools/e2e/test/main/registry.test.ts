import { describeRegistry } from "../suites/registry.ts";

await describeRegistry();
