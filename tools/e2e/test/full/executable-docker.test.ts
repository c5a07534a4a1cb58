import { testExecutable } from "../suites/executable.ts";

testExecutable("docker");
