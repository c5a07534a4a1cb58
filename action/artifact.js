// A post step runs after the workflow's last step, too late for actions/upload-artifact. So it makes the same calls.
import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { URL } from "node:url";
import { variable } from "./runner.js";

const SERVICE = "/twirp/github.actions.results.api.v1.ArtifactService";
const REQUEST_LIMIT_MS = 120_000;

/** @param {string} name @param {Buffer} zip */
export async function uploadArtifact(name, zip) {
  const token = variable("ACTIONS_RUNTIME_TOKEN");
  const claims = Buffer.from(token.split(".")[1] ?? "", "base64url").toString();
  const [, run, job] = /Actions\.Results:([\w-]+):([\w-]+)/.exec(claims) ?? [];
  if (!job) throw new Error("this runner's token does not allow artifacts.");

  /** @param {string} method @param {object} fields @returns {Promise<Record<string, string>>} */
  async function call(method, fields) {
    const response = await request(method, new URL(`${SERVICE}/${method}`, variable("ACTIONS_RESULTS_URL")), {
      method: "POST",
      headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
      body: JSON.stringify({
        workflow_run_backend_id: run,
        workflow_job_run_backend_id: job,
        name,
        ...fields,
      }),
    });
    const reply = JSON.parse(await response.text());
    if (!reply.ok) throw new Error(`${method} was refused.`);
    return reply;
  }

  const created = await call("CreateArtifact", { version: 4 });
  // JSON for protocol buffers may spell a field either way.
  const target = new URL(created.signed_upload_url ?? created.signedUploadUrl ?? "");
  const headers = { "x-ms-blob-type": "BlockBlob", "content-type": "application/zip" };
  await request("The upload", target, { method: "PUT", headers, body: zip });
  const hash = `sha256:${createHash("sha256").update(zip).digest("hex")}`;
  await call("FinalizeArtifact", { size: String(zip.length), hash });
}

/** The URL is a secret, so errors name the purpose. @param {string} purpose @param {URL} url @param {RequestInit} init */
async function request(purpose, url, init) {
  const signal = globalThis.AbortSignal.timeout(REQUEST_LIMIT_MS);
  const response = await globalThis.fetch(url, { ...init, signal }).catch(() => undefined);
  if (response?.ok) return response;
  throw new Error(`${purpose} got ${response ? `status ${response.status}` : "no answer"}.`);
}
