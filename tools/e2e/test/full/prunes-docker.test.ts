import { prunes } from "../suites/prunes.ts";

prunes("docker");
