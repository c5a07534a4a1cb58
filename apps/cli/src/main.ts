import { versionLine } from "./identity.ts";

// Scripts ask for the version often, and the answer needs nothing else loaded.
if (process.argv.length === 3 && process.argv[2] === "version")
  console.log(versionLine(process.argv[1] ?? ""));
else await import("./start.ts");
