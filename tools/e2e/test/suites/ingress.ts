import { expect } from "vitest";
import type { TestCluster } from "../../src/index.ts";
import { authorityOf, httpRoute, ingress, send, sendUntil } from "../../src/ingress.ts";
import { serve } from "../../src/web-server.ts";

/** Serves a page through one Ingress and one HTTPRoute, and resolves with the CA once both answer on both ports. */
export async function expectBothRoutes(cluster: TestCluster, [http, https] = [80, 443]): Promise<string> {
  await expectPassing(http);
  await serve(cluster, { text: "hello" });
  await cluster.apply(ingress("app"), httpRoute("route"));
  const ca = await authorityOf(cluster);
  await expectPages(ca, [http, https]);
  return ca;
}

/** With no second try, since `--ready` has promised it. */
export async function expectPassing(port = 80): Promise<void> {
  for (const kind of ["ingress", "gateway"])
    expect((await send(`http://${kind}.kindred.localhost:${port}/ping`)).status).toBe(200);
}

export async function expectPages(ca: string, [http, https] = [80, 443]): Promise<void> {
  for (const name of ["app", "route"]) {
    for (const url of [`http://${name}.localhost:${http}`, `https://${name}.localhost:${https}`])
      expect((await sendUntil(200, url, { ca })).body).toBe("hello\n");
  }
}
