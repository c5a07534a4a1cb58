import { once } from "node:events";
import { createSecureServer } from "node:http2";
import { connect } from "node:net";
import { buffer } from "node:stream/consumers";
import { expect, test } from "vitest";
import { openSession } from "../../../src/kernel/kubernetes/session.ts";
import { TLS } from "../../world/certificate.ts";

test("a session carries many large requests at once, and small ones beside them", async ({
  onTestFinished,
}) => {
  const server = createSecureServer({ ...TLS, maxSessionMemory: 1024 }, (request, response) => {
    void buffer(request).then((body) => response.end(String(body.length)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const node = {
    async exec({ stdin, stdout }) {
      const socket = connect(server.address().port, "127.0.0.1").on("error", () => undefined);
      stdin.pipe(socket).pipe(stdout, { end: false });
      await new Promise((resolve) => stdin.once("end", resolve));
      socket.destroy();
    },
  };
  const credentials = { ca: TLS.cert, certificate: TLS.cert, key: TLS.key };
  const session = openSession(node, { port: 0, servername: "kubernetes", credentials });
  onTestFinished(() => session.close().then(() => void server.close()));

  const send = async (size) => Number((await session.request("/", { body: "x".repeat(size) })).body);
  const sendTwice = async (size) => (await send(size)) + (await send(size));
  const sizes = Array.from({ length: 32 }, (_, index) => (index % 2 ? 1_200_000 : 10));
  expect(await Promise.all(sizes.map(sendTwice))).toEqual(sizes.map((size) => 2 * size));
});
