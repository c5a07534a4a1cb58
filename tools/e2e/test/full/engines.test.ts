import { describeEngineCluster } from "../../src/engine-cluster.ts";
import { transport } from "../../src/transports.ts";

describeEngineCluster(transport("docker", "CLI"));
describeEngineCluster(transport("docker", "socket"));
describeEngineCluster(transport("podman", "socket"));
