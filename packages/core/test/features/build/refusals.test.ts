// What a build refuses before it makes a container. The builds themselves run in the lab.
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, readdirSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { checkArchitecture } from "../../../src/features/build/server-files.ts";
import { world } from "../../world/world.ts";

test.each([
  [{ source: "v1.34" }, "INVALID_VERSION", "not a full Kubernetes version"],
  [{ source: "v1.34.x" }, "INVALID_VERSION", "not a Kubernetes version"],
  [{ source: "v1.20.0" }, "UNSUPPORTED_VERSION", "too old"],
  [{ source: "1.34.3.tar.gz" }, "INVALID_SOURCE", "no such file"],
  [{ source: "latest" }, "INVALID_SOURCE", "no version and no URL"],
  [{ source: "https://user:secret@" }, "INVALID_SOURCE", "the URL is malformed"],
  [{ source: "ci/../x" }, "INVALID_SOURCE", "names no CI build"],
  [{ source: ".", type: "file" }, "INVALID_SOURCE", "it is a directory"],
  [{ source: "." }, "INVALID_SOURCE", "not a Kubernetes checkout"],
  [{}, "INVALID_SOURCE", "no Kubernetes checkout in the working directory"],
  [{ type: "url" }, "INVALID_SOURCE", "needs a source"],
  [{ source: "v1.34.3", type: "relase" }, "INVALID_ARGUMENT", 'did you mean "release"?'],
  [{ source: "v1.34.3", arch: "amd46" }, "INVALID_ARGUMENT", 'did you mean "amd64"?'],
  [{ from: "a", baseImage: "b" }, "INVALID_ARGUMENT", "both a finished image and a base image"],
  [{ from: "a", image: "My Node" }, "INVALID_ARGUMENT", "not an image's name"],
  [{ from: "a", preload: ["absent.tar"] }, "ARCHIVE_UNREADABLE", "no such file"],
  [{ from: "a", caCertificates: ["absent.pem"] }, "INVALID_CERTIFICATE", "no such file"],
])("%j is refused", async (options, code, words) => {
  const { kindred } = await world();
  await expect(kindred.buildNodeImage(options)).rejects.toMatchObject({
    code,
    message: expect.stringContaining(words),
  });
});

const TARBALL = "/v1.34.3/kubernetes-server-linux-amd64.tar.gz";
const checksum = (text) => createHash("sha256").update(text).digest("hex");

/** Builds from a mirror of these files. The base image is missing, so a build that gets the tarball ends there. */
async function building(files) {
  const asked = [];
  const server = createServer(({ url }, response) => {
    asked.push(url);
    if (typeof files[url] === "function") files[url](response);
    else response.writeHead(url in files ? 200 : 404).end(files[url]);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const mirror = `http://127.0.0.1:${server.address().port}`;
  const { kindred, env } = await world();
  const cache = join(env.HOME, ".cache/kindred/kubernetes-v1");
  return {
    asked,
    mirror,
    cached: () => (existsSync(cache) ? readdirSync(cache) : []),
    codeOf: (source) => kindred.buildNodeImage({ source, mirror }).catch(({ code }) => code),
  };
}

test("a release is downloaded once", async () => {
  const { codeOf, asked, cached } = await building({
    [TARBALL]: "whole",
    [`${TARBALL}.sha256`]: checksum("whole"),
  });
  expect([await codeOf("1.34.3"), await codeOf("v1.34.3")]).toEqual(["PULL_FAILED", "PULL_FAILED"]);
  expect(asked).toEqual([`${TARBALL}.sha256`, TARBALL]);
  expect(cached()).toHaveLength(1);
});

test("a URL with no checksum is not kept, since its file may change", async () => {
  const { codeOf, mirror, cached } = await building({ [TARBALL]: "whole" });
  expect(await codeOf(mirror + TARBALL)).toBe("PULL_FAILED");
  expect(cached()).toEqual([]);
});

const cutShort = (response) =>
  response.writeHead(200, { "content-length": 9 }).write("half", () => response.destroy());

test.each([
  ["a version that was never released", {}, "UNKNOWN_VERSION"],
  ["a changed file", { [TARBALL]: "other", [`${TARBALL}.sha256`]: checksum("whole") }, "CHECKSUM_MISMATCH"],
  ["a download that breaks off", { [TARBALL]: cutShort }, "DOWNLOAD_FAILED"],
])("%s is refused, and nothing is kept", async (_, files, code) => {
  const { codeOf, cached } = await building(files);
  expect(await codeOf("v1.34.3")).toBe(code);
  expect(cached()).toEqual([]);
});

test("a program's architecture is read in its own byte order", () => {
  const program = (order, machine) => ({
    path: "kubeadm",
    head: Buffer.from(`7f454c4602${order}${"00".repeat(12)}${machine}`, "hex"),
  });
  expect(() => checkArchitecture(program("01", "b700"), "it", "amd64")).toThrow("it is for arm64, but");
  expect(() => checkArchitecture(program("02", "0016"), "it", "amd64")).toThrow("it is for s390x, but");
  expect(checkArchitecture(program("01", "3e00"), "it", "amd64")).toBeUndefined();
});
