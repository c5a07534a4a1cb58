import { testPartitions } from "../suites/partitions.ts";

testPartitions("docker", "dual");
