import docker from "@kindred/provider-docker";
import nerdctl from "@kindred/provider-nerdctl";
import podman from "@kindred/provider-podman";
import { describeRegistrySharing } from "../suites/registry-sharing.ts";

describeRegistrySharing(docker());
describeRegistrySharing(podman());
describeRegistrySharing(nerdctl());
