// What a step and its runner say to each other. A runner installs no packages, so the Action has no dependencies.
import { spawnSync } from "node:child_process";
import console from "node:console";
import { randomUUID } from "node:crypto";
import { appendFileSync, closeSync, openSync } from "node:fs";
import { basename } from "node:path";
import process from "node:process";

/** @param {string} name @returns {string} */
export function variable(name) {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set. Run this as a step of a GitHub workflow.`);
  return value;
}

/** @param {"GITHUB_OUTPUT" | "GITHUB_ENV" | "GITHUB_STATE"} file @param {Record<string, string>} values */
export function record(file, values) {
  for (const [name, value] of Object.entries(values)) {
    const end = randomUUID();
    appendFileSync(variable(file), `${name}<<${end}\n${value}\n${end}\n`);
  }
}

/** @param {"warning" | "error"} level @param {unknown} cause */
export function annotate(level, cause) {
  const message = cause instanceof Error ? cause.message : String(cause);
  console.log(`::${level}::${message.replace(/[%\r\n]/g, encodeURIComponent)}`);
}

/** Runs a step, and reports its failure with no stack trace. @param {() => Promise<void>} work */
export async function step(work) {
  try {
    await work();
  } catch (error) {
    annotate("error", error);
    process.exitCode = 1;
  }
}

/** Runs a program whose output goes to the job's log. @param {string[]} argv @param {string} [input] */
export function run(argv, input) {
  start(argv, "inherit", input);
}

/** Runs a program whose standard output becomes the file. @param {string[]} argv @param {string} file */
export function runInto(argv, file) {
  const output = openSync(file, "w");
  try {
    start(argv, output);
  } finally {
    closeSync(output);
  }
}

/** Gives a program's standard output. @param {string[]} argv @param {string} [input] @returns {string} */
export function read(argv, input) {
  return start(argv, "pipe", input);
}

/** @param {string[]} argv @returns {boolean} */
export function succeeds([file = "", ...args]) {
  return spawnSync(file, args, { stdio: "ignore" }).status === 0;
}

/** @param {string[]} argv @param {"inherit" | "pipe" | number} stdout @param {string} [input] @returns {string} */
function start([file = "", ...args], stdout, input = "") {
  const result = spawnSync(file, args, { input, stdio: ["pipe", stdout, "inherit"], encoding: "utf8" });
  if (result.status === 0) return result.stdout;
  if (result.status === null && result.error)
    throw new Error(`Cannot run ${file} (${result.error.message}). Check that the runner has it.`);
  const words = args.filter((word) => /^[a-z]+$/.test(word)).slice(0, 2);
  throw new Error(`"${[basename(file), ...words].join(" ")}" failed. The step's log says why.`);
}
