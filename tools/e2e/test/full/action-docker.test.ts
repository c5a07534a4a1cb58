import { testAction } from "../suites/action.ts";

testAction("docker");
