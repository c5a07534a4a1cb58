import { expect, test } from "vitest";
import { apiImages, engineApi } from "../src/api/index.ts";
import { cliImages, program, withCachedImages } from "../src/index.ts";
import { fakeProvider } from "../src/testing/index.ts";
import { stubClient } from "./stub-client.ts";
import { stubServer } from "./stub-server.ts";

const MIB = 2 ** 20;
const HEX = "ab".repeat(32);

async function progressOf(images) {
  const progress = [];
  await images.pull("app:1", { onProgress: (status) => progress.push(status) });
  return progress;
}

test("adds up the layers that the API reports", async () => {
  const event = (id, status, current = 0, total = 0) =>
    JSON.stringify({ id, status, progressDetail: { current: current * MIB, total: total * MIB } });
  const events = [
    event("a", "Pulling fs layer"),
    event("a", "Downloading", 10, 100),
    event("b", "Downloading", 30, 300),
    event("a", "Download complete"),
    event("a", "Extracting", 50, 100),
    event("b", "Download complete"),
    event("b", "Extracting", 150, 300),
  ];
  const address = await stubServer((_, response) => response.end(events.join("\r\n")));
  expect(await progressOf(apiImages(engineApi(address)))).toEqual([
    "Pulling fs layer",
    "10.0 of 100.0 MiB (10%)",
    "40.0 of 400.0 MiB (10%)",
    "130.0 of 400.0 MiB (32%)",
    "400.0 of 400.0 MiB (100%)",
    "unpacking (50%)",
  ]);
});

test("reads bytes from containerd's table, whose sizes may be cut short", async () => {
  const rows = ["waiting |--|", "downloading |\\033[32m+\\033[0m-| 100.0 Mi/400.0 MiB", "done |++|"];
  const { env } = stubClient("engine", {
    pull: `printf '${rows.map((row) => `layer-sha256:${HEX}: ${row}\\n`).join("")}'`,
  });
  expect(await progressOf(cliImages(program("engine", env)))).toEqual([
    "layer-sha256:abababababab: waiting |--|",
    "100.0 of 400.0 MiB (25%)",
    "400.0 of 400.0 MiB (100%)",
  ]);
});

test("only an image that is tagged with a digest stands in for the pinned one", async () => {
  const { images, containers } = withCachedImages(
    fakeProvider({ images: [`node:v1-sha256-${HEX}`, "node:v2"] }),
  );
  const image = `node:v1@sha256:${HEX}`;
  expect(await images.inspect(image, {})).toBeDefined();
  expect(await containers.inspect([await containers.create({ name: "node", image }, {})], {})).toMatchObject([
    { image },
  ]);

  const other = `node:v2@sha256:${HEX}`;
  expect(await images.inspect(other, {})).toBeUndefined();
  await expect(containers.create({ name: "other", image: other }, {})).rejects.toMatchObject({
    code: "NOT_FOUND",
  });
});
