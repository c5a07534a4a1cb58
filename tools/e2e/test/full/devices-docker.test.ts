import { testDevices } from "../suites/devices.ts";

testDevices("docker");
