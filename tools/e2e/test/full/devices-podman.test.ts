import { testDevices } from "../suites/devices.ts";

testDevices("podman");
