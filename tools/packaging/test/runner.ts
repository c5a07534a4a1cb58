// Runs the Action's steps as a GitHub runner does: inputs and state in variables, and results in files.
import { createHash } from "node:crypto";
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { buffer, json } from "node:stream/consumers";
import { execa } from "execa";
import { parse } from "yaml";
import { checkout } from "../workspace.js";
import { ARCH } from "./release.ts";

export const action = parse(readFileSync(join(checkout, "action.yml"), "utf8"));
const CLAIMS = Buffer.from(JSON.stringify({ scp: "Actions.Example Actions.Results:run-1:job-2" }));
export const TOKEN = `header.${CLAIMS.toString("base64url")}.signature`;
const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");

export function publishKubectl(site, content, checksum = sha256(content), version = "v1.35.0") {
  const directory = join(site.directory, "release", version, "bin", process.platform, ARCH);
  mkdirSync(directory, { recursive: true });
  writeFileSync(join(directory, "kubectl"), content);
  writeFileSync(join(directory, "kubectl.sha256"), checksum);
}

/** Makes the site stand in for GitHub's artifact service. The map gets each finished upload's zip, by name. */
export function acceptArtifacts(site) {
  const finished = new Map();
  const blocks = new Map();
  let blob;
  site.intercept = async (request, response) => {
    if (request.method === "GET") return false;
    if (request.method === "PUT") {
      // Azure's blob store takes blocks, and then their order.
      const [id, content] = [
        new URL(request.url, site.url).searchParams.get("blockid"),
        await buffer(request),
      ];
      if (id) blocks.set(id, content);
      else
        blob = Buffer.concat(
          [...String(content).matchAll(/<Latest>(.+?)</g)].map(([, id]) => blocks.get(id)),
        );
      return response.writeHead(201).end();
    }
    const body = await json(request);
    const ours = `${body.workflow_run_backend_id} ${body.workflow_job_run_backend_id}` === "run-1 job-2";
    if (!ours || request.headers.authorization !== `Bearer ${TOKEN}`) return response.writeHead(401).end();
    if (request.url.endsWith(".ArtifactService/CreateArtifact"))
      return response.end(
        JSON.stringify({ ok: true, signed_upload_url: `${site.url}/account/container/blob?sig=secret` }),
      );
    const ok = body.size === String(blob.length) && body.hash === `sha256:${sha256(blob)}`;
    if (ok) finished.set(body.name, blob);
    return response.end(JSON.stringify({ ok }));
  };
  return finished;
}

function readRecords(file) {
  const records = readFileSync(file, "utf8").matchAll(/^(\w+)<<(.+)\n([^]*?)\n\2\n/gm);
  return Object.fromEntries([...records].map(([, name, , value]) => [name, value]));
}

/** A job with one use of the Action. Every download and upload goes to the site. */
export function startJob(parent, site, inputs, extraEnv = {}) {
  const root = mkdtempSync(join(parent, "the job's "));
  const [workspace, home, temp, tools] = ["workspace", "home", "temp", "tools"].map((name) =>
    join(root, name),
  );
  for (const directory of [workspace, home, temp, tools]) mkdirSync(directory);
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    RUNNER_TEMP: temp,
    RUNNER_TOOL_CACHE: tools,
    GITHUB_SERVER_URL: site.url,
    ...extraEnv,
  };
  const given = { mirror: site.url, kubectl_mirror: site.url, ...inputs };
  const unknown = Object.keys(given).filter((name) => !(name in action.inputs));
  if (unknown.length > 0) throw new Error(`action.yml lacks ${unknown}`);
  const state = {};
  const options = { cwd: workspace, extendEnv: false, all: true, stdin: "ignore" };

  async function step(script, status) {
    const files = Object.fromEntries(
      ["OUTPUT", "ENV", "STATE", "PATH"].map((name) => [`GITHUB_${name}`, join(root, name)]),
    );
    for (const file of Object.values(files)) writeFileSync(file, "");
    const values = Object.entries(action.inputs).map(([name, { default: fallback = "" }]) => [
      `INPUT_${name.toUpperCase()}`,
      String(given[name] ?? fallback).replace("${{ job.status }}", status),
    ]);
    const runtime = { ACTIONS_RUNTIME_TOKEN: TOKEN, ACTIONS_RESULTS_URL: `${site.url}/` };
    const { all, exitCode } = await execa(process.execPath, [join(checkout, script)], {
      ...options,
      reject: false,
      env: { ...env, ...files, ...state, ...runtime, ...Object.fromEntries(values) },
    });
    for (const [name, value] of Object.entries(readRecords(files.GITHUB_STATE)))
      state[`STATE_${name}`] = value;
    Object.assign(env, readRecords(files.GITHUB_ENV));
    const added = readFileSync(files.GITHUB_PATH, "utf8").split("\n").filter(Boolean);
    env.PATH = [...added.reverse(), env.PATH].join(delimiter);
    return { log: all, exitCode, outputs: readRecords(files.GITHUB_OUTPUT) };
  }

  return {
    workspace,
    tools,
    temp,
    pre: () => step(action.runs.pre, "success"),
    main: () => step(action.runs.main, "success"),
    post: (status) => step(action.runs.post, status),
    /** A later step of the workflow. */
    run: async (file, ...args) => (await execa(file, args, { ...options, env })).stdout,
  };
}
