import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { storedLogin } from "../src/api/index.ts";
import { scratchDirectory, stubClient } from "./stub-client.ts";

const auth = (text: string) => ({ auth: Buffer.from(text).toString("base64") });

async function loginOf(reference: string, contents: object[], env = {}) {
  const directory = scratchDirectory();
  const files = contents.map((_, index) => join(directory, `${index}.json`));
  for (const [index, file] of files.entries()) writeFileSync(file, JSON.stringify(contents[index]));
  const login = await storedLogin(reference, { files: [join(directory, "absent"), ...files], env });
  return login && `${login.username} ${login.password}`;
}

test.for([
  ["kindest/node:v1@sha256:ab", "hub a:b"],
  ["busybox:1", "hub a:b"],
  ["index.docker.io/team/app", "hub team"],
  ["old.test/app", "old c"],
  ["old.test:5000/app", undefined],
  ["old.test.other.test/app", undefined],
  ["quay.test/team/app:1", "quay team"],
  ["quay.test/teams/app", "quay all"],
  ["empty.test/app", "second file"],
  ["other.test/app", undefined],
])("%s gets the closest login for it, and no other", async ([reference, expected]) => {
  const first = {
    "https://index.docker.io/v1/": auth("hub:a:b"),
    "docker.io/team": auth("hub:team"),
    "https://old.test/v1/": auth("old:c"),
    "quay.test": auth("quay:all"),
    "quay.test/team": auth("quay:team"),
    "empty.test": {},
  };
  const second = { "quay.test": auth("not:this"), "empty.test": auth("second:file") };
  expect(await loginOf(reference, [{ auths: first }, { auths: second }])).toBe(expected);
});

test.for([
  ["helped.test:5000/app", "helped.test:5000 d"],
  ["kindest/node", "https://index.docker.io/v1/ d"],
  ["lost.test/app", undefined],
])("a credential helper is asked for %s", async ([reference, expected]) => {
  const { env } = stubClient("docker-credential-own", {
    get: `echo '{"Username":"'"$(cat)"'","Secret":"d"}'`,
  });
  const file = { credsStore: "own", credHelpers: { "lost.test": "absent" } };
  expect(await loginOf(reference, [file], env)).toBe(expected);
});
