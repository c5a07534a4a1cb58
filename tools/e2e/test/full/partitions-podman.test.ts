import { testPartitions } from "../suites/partitions.ts";

testPartitions("podman", "ipv4");
