import { testAction } from "../suites/action.ts";

testAction("podman");
