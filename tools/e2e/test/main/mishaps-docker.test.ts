import { mishaps } from "../suites/mishaps.ts";

mishaps("docker");
