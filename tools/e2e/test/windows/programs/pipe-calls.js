// Runs on Windows' Node.js. Makes each kind of call through a packed provider, and fails at the first wrong answer.
// Usage: pipe-calls.js PROVIDER IMAGE
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import console from "node:console";
import { randomBytes } from "node:crypto";
import process from "node:process";
import { PassThrough, Readable } from "node:stream";
import { buffer } from "node:stream/consumers";

const [engine, image] = process.argv.slice(2);
const bundle = `file:///C:/npm/node_modules/kindred/packages/provider-${engine}/bundle/plugin.js`;
const provider = (await import(bundle)).default();
const { containers, images } = provider;
const name = "on-pipe";
const exec = (command) => containers.exec(name, command, {});
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

const checks = {
  async "many calls at once"() {
    const answers = await Promise.all(times(50, () => containers.inspect([name], {})));
    assert.ok(answers.every(([container]) => container.running));
  },
  async "a command without input"() {
    const result = await exec({ argv: ["sh", "-c", "echo out; sleep 1; echo err >&2; exit 3"] });
    assert.deepEqual(result, { exitCode: 3, stdout: "out\n", stderr: "err\n" });
  },
  async "inputs that end right behind their data"() {
    const inputs = times(12, (index) => "x".repeat(index * 20_000));
    const results = await Promise.all(inputs.map((stdin) => exec({ argv: ["wc", "-c"], stdin })));
    assert.deepEqual(
      results.map(({ stdout }) => Number(stdout)),
      inputs.map(({ length }) => length),
    );
  },
  async "megabytes in and out"() {
    const [chunks, stdout] = [times(8, () => randomBytes(2 ** 20)), new PassThrough()];
    const received = buffer(stdout);
    await exec({ argv: ["cat"], stdin: Readable.from(chunks), stdout });
    stdout.end();
    assert.ok((await received).equals(Buffer.concat(chunks)));
  },
  async "an input that never ends"() {
    assert.equal((await exec({ argv: ["echo", "done"], stdin: new PassThrough() })).stdout, "done\n");
  },
  async "an input that is never read"() {
    const stdin = Readable.from(times(16, () => Buffer.alloc(2 ** 20)));
    assert.equal((await exec({ argv: ["sh", "-c", "exit 3"], stdin })).exitCode, 3);
  },
  async "copies out and in"() {
    await containers.copyIn(name, "/tmp", containers.copyOut(name, "/bin/busybox", {}), {});
    assert.equal((await exec({ argv: ["cmp", "/bin/busybox", "/tmp/busybox"] })).exitCode, 0);
  },
  async "logs and saves"() {
    assert.deepEqual(await Readable.from(containers.logs(name, {})).toArray(), ["started"]);
    assert.ok((await buffer(images.save([image], {}))).includes("manifest.json"));
  },
};

console.log((await provider.ping({})).via);
await containers.create({ name, image, argv: ["sh", "-c", "echo started; exec sleep 3600"] }, {});
try {
  await containers.start(name, {});
  for (const [title, check] of Object.entries(checks)) {
    console.error(title);
    await check();
  }
} finally {
  await containers.remove(name, {});
}
