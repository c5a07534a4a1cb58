// Prints why each test failed, and the totals, from vitest's JSON reports. CI often shows only the end of a log.
import console from "node:console";
import { readFileSync } from "node:fs";
import process from "node:process";
import { stripVTControlCharacters } from "node:util";

const LINES_SHOWN = 8;
const reports = process.argv.slice(2).map((file) => JSON.parse(readFileSync(file, "utf8")));

function explain(title, message) {
  const lines = stripVTControlCharacters(message)
    .split("\n")
    .filter((line) => line.trim() !== "" && !/^\s+at /.test(line));
  const shown = lines.length > LINES_SHOWN ? [lines[0], ...lines.slice(1 - LINES_SHOWN)] : lines;
  console.log([title, ...shown.map((line) => `    ${line.slice(0, 200)}`)].join("\n"));
}

for (const { name, message, assertionResults } of reports.flatMap(({ testResults }) => testResults)) {
  if (message) explain(name, message);
  for (const { fullName, failureMessages } of assertionResults)
    if (failureMessages?.length) explain(fullName, failureMessages[0]);
}
const sum = (field) => reports.reduce((total, report) => total + report[field], 0);
console.log(
  `${sum("numPassedTests")} passed, ${sum("numFailedTests")} failed, ${sum("numPendingTests")} skipped`,
);
