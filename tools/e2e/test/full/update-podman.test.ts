import { updates } from "../suites/update.ts";

updates("podman");
