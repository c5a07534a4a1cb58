import { useCluster } from "../../src/index.ts";
import { contentsTests } from "../suites/rewind-contents.ts";
import { rewindTests } from "../suites/rewind.ts";

const cluster = useCluster({ name: "rewind" });
rewindTests(cluster);
contentsTests(cluster);
