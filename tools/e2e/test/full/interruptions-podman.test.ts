import { interruptionTests } from "../suites/interruptions.ts";

interruptionTests("podman");
