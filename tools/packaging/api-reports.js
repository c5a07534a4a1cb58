// Compares each public entry point's types with its report in the package's api/ folder.
import console from "node:console";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { Extractor, ExtractorConfig } from "@microsoft/api-extractor";
import { packagesIn } from "./workspace.js";

const REPORTED = ["@kindred/core", "@kindred/provider-kit"];
const update = process.argv.includes("--update");

function matchesReport({ directory }, subpath, types) {
  mkdirSync(join(directory, "api"), { recursive: true });
  const compilerOptions = { module: "nodenext", lib: ["es2023", "esnext.disposable"], types: ["node"] };
  const config = ExtractorConfig.prepare({
    packageJsonFullPath: join(directory, "package.json"),
    configObject: {
      projectFolder: directory,
      mainEntryPointFilePath: join(directory, types),
      newlineKind: "lf",
      compiler: {
        overrideTsconfig: { compilerOptions: { ...compilerOptions, skipLibCheck: true }, files: [types] },
      },
      apiReport: {
        enabled: true,
        reportFileName: subpath === "." ? "index" : subpath.slice(2),
        reportFolder: join(directory, "api"),
        reportTempFolder: join(directory, "temp"),
        includeForgottenExports: true,
      },
      messages: {
        compilerMessageReporting: { default: { logLevel: "error" } },
        extractorMessageReporting: { default: { logLevel: "none" } },
        tsdocMessageReporting: { default: { logLevel: "none" } },
      },
    },
  });
  const messageCallback = (message) => {
    message.handled =
      !["error", "warning"].includes(message.logLevel) && message.messageId !== "console-api-report-diff";
  };
  return Extractor.invoke(config, { localBuild: update, printApiReportDiff: !update, messageCallback })
    .succeeded;
}

for (const found of packagesIn("packages").filter(({ name }) => REPORTED.includes(name))) {
  for (const [subpath, { types }] of Object.entries(found.exports)) {
    if (subpath === "./internal") continue;
    const entry = found.name + subpath.slice(1);
    if (matchesReport(found, subpath, types)) {
      console.log(`${entry}: the API report is up to date`);
    } else {
      console.error(
        `${entry}: the API differs from its report. If that is meant, run scripts/check-packages --update`,
      );
      process.exitCode = 1;
    }
  }
}
