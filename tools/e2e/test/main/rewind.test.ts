import { useCluster } from "../../src/index.ts";
import { rewindTests } from "../suites/rewind.ts";

rewindTests(useCluster({ name: "rewind" }));
