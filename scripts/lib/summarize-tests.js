// Prints why each test failed, and the totals, from a folder of vitest's JSON reports. CI often shows only the end of a log.
import console from "node:console";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { stripVTControlCharacters } from "node:util";

const LINES_SHOWN = 8;
const folder = process.argv[2] ?? ".";
/** @type {import("vitest/reporters").JsonTestResults[]} */
const reports = readdirSync(folder, { recursive: true, encoding: "utf8" })
  .filter((name) => name.endsWith(".json"))
  .map((name) => JSON.parse(readFileSync(join(folder, name), "utf8")));

/** @param {string} title @param {string} message */
function explain(title, message) {
  const lines = stripVTControlCharacters(message)
    .split("\n")
    .filter((line) => line.trim() !== "" && !/^\s+at /.test(line));
  const shown = lines.length > LINES_SHOWN ? [...lines.slice(0, 1), ...lines.slice(1 - LINES_SHOWN)] : lines;
  console.log([title, ...shown.map((line) => `    ${line.slice(0, 200)}`)].join("\n"));
}

for (const { name, message, assertionResults } of reports.flatMap(({ testResults }) => testResults)) {
  if (message) explain(name, message);
  for (const { fullName, failureMessages } of assertionResults)
    if (failureMessages?.[0]) explain(fullName, failureMessages[0]);
}
/** @param {"numPassedTests" | "numFailedTests" | "numPendingTests"} field */
const sum = (field) => reports.reduce((total, report) => total + report[field], 0);
console.log(
  `${sum("numPassedTests")} passed, ${sum("numFailedTests")} failed, ${sum("numPendingTests")} skipped`,
);
