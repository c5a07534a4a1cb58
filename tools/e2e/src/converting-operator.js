// Runs in a pod. It defines a kind, and only then starts the webhook that converts between its versions.
/* global fetch */
import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import { env } from "node:process";
import { json } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";

const token = readFileSync("/var/run/secrets/kubernetes.io/serviceaccount/token", "utf8");
await fetch(`https://${env.KUBERNETES_SERVICE_HOST}/apis/apiextensions.k8s.io/v1/customresourcedefinitions`, {
  method: "POST",
  headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
  body: env.DEFINITION,
});
await setTimeout(4000);

createServer({ key: env.KEY, cert: env.CERT }, async (incoming, reply) => {
  const { request, ...review } = await json(incoming);
  const convertedObjects = request.objects.map((each) => ({
    ...each,
    apiVersion: request.desiredAPIVersion,
  }));
  const response = { uid: request.uid, result: { status: "Success" }, convertedObjects };
  reply.setHeader("content-type", "application/json").end(JSON.stringify({ ...review, response }));
}).listen(443);
