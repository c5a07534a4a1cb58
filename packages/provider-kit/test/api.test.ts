import { Readable } from "node:stream";
import fc from "fast-check";
import { expect, test } from "vitest";
import { framesOf } from "../src/api/frames.ts";
import { apiImages, engineApi, findSocket, type EngineApi } from "../src/api/index.ts";
import { collect } from "../src/testing/conformance/subject.ts";
import { scratchDirectory } from "./stub-client.ts";
import { stubServer } from "./stub-server.ts";

const ping = (api: EngineApi) => api.json("GET", "/version", {});

test("takes the first socket that answers", async () => {
  const address = await stubServer((_, response) => response.end("{}"));
  const addresses = [`unix://${scratchDirectory()}/absent.sock`, address];
  expect((await findSocket({ name: "engine", addresses, ping })).address).toBe(address);
});

test("says why a chosen address is no use", async () => {
  const absent = `unix://${scratchDirectory()}/absent.sock`;
  await expect(findSocket({ name: "engine", addresses: [absent], ping })).rejects.toMatchObject({
    code: "ENGINE_UNAVAILABLE",
    message: `engine is not on PATH, and ${absent} does not exist`,
  });
  await expect(
    findSocket({ name: "engine", addresses: ["ssh://me:hunter2@engine.invalid"], ping }),
  ).rejects.toThrow("ssh://***@engine.invalid is not a unix://, npipe:// or tcp:// address");
});

test.for([
  ["engine", true],
  ["other", undefined],
])("a dead engine.sock shows whether %s is installed: %s", async ([name, installed]) => {
  const dead = await stubServer((request) => request.socket.destroy());
  const addresses = [`unix://${scratchDirectory()}/${name}.sock`, dead];
  const error = await findSocket({ name, addresses, ping }).catch((thrown) => thrown);
  expect([error.code, error.installed]).toEqual(["ENGINE_UNAVAILABLE", installed]);
});

test.for([
  ["1.41", "/v1.41/info"],
  ["1.99", "/v1.51/info"],
  ["", "/info"],
])("asks an engine with API version %j once, and then for %s", async ([version, path]) => {
  const paths = [];
  const api = engineApi(
    await stubServer(({ url }, response) => {
      paths.push(url);
      response.setHeader("Api-Version", version).end("{}");
    }),
  );
  await Promise.all([api.json("GET", "/info", {}), api.json("GET", "/info", {})]);
  await api.json("GET", "/v4.0.0/libpod/info", {});
  expect(paths).toEqual(["/_ping", path, path, "/v4.0.0/libpod/info"]);
});

test("goes by a provider's own error texts", async () => {
  const address = await stubServer((_, response) => response.writeHead(500).end('{"message":"berth taken"}'));
  const api = engineApi(address, { PORT_IN_USE: /berth taken/ });
  await expect(api.json("POST", "/start", {})).rejects.toMatchObject({ code: "PORT_IN_USE" });
});

test("pulls only the latest tag of a bare name, and fails on an error in mid-stream", async () => {
  const address = await stubServer((request, response) => {
    const status = new URLSearchParams(request.url?.split("?")[1]).get("fromImage");
    response.write(`${JSON.stringify({ id: "layer", status })}\r\n`);
    response.end(JSON.stringify({ errorDetail: { message: "no space left on device" } }));
  });
  const progress: string[] = [];
  const pull = apiImages(engineApi(address)).pull("localhost:5000/app", {
    onProgress: (line) => progress.push(line),
  });
  await expect(pull).rejects.toMatchObject({
    code: "ENGINE_ERROR",
    message: expect.stringContaining("no space"),
  });
  expect(progress).toEqual(["localhost:5000/app:latest"]);
});

test("does not take a download that breaks off for a whole one", async () => {
  const address = await stubServer((_, response) => response.write("part", () => response.destroy()));
  await expect(collect(apiImages(engineApi(address)).save(["app"], {}))).rejects.toThrow("broke off");
});

test("separates frames wherever the chunks are cut", async () => {
  const frames = fc.array(fc.tuple(fc.constantFrom(1, 2), fc.uint8Array()));
  await fc.assert(
    fc.asyncProperty(frames, fc.integer({ min: 1, max: 20 }), async (sent, size) => {
      const wire = Buffer.concat(
        sent.flatMap(([stream, data]) => [Buffer.from([stream, 0, 0, 0, 0, 0, 0, data.length]), data]),
      );
      const chunks = Array.from({ length: wire.length / size + 1 }, (_, i) =>
        wire.subarray(i * size, (i + 1) * size),
      );
      const received = await collect(framesOf(Readable.from(chunks)));
      expect(
        received.flatMap(({ stream, data }) => [...data].map((byte) => [stream === "stdout" ? 1 : 2, byte])),
      ).toEqual(sent.flatMap(([stream, data]) => [...data].map((byte) => [stream, byte])));
    }),
    { seed: 1 },
  );
});
