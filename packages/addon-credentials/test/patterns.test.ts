import fc from "fast-check";
import { expect, test } from "vitest";
import { keyMatches, mismatch, repositoryOf, whyUnmatchable } from "../src/patterns.ts";

test.each([
  ["gcr.io", "gcr.io/p/a"],
  ["*.azurecr.io", "x.azurecr.io/a"],
  ["app*.k8s.*", "app1.k8s.io/a"],
  ["*", "localhost/a"],
  ["*:5000", "localhost:5000/a"],
  ["reg.io:8080/team", "reg.io:8080/teammate/a"],
  ["[::1]:5000", "[::1]:5000/a"],
])("%s matches %s", (pattern, image) => {
  expect(mismatch(pattern, image)).toBeUndefined();
  expect(whyUnmatchable(pattern)).toBeUndefined();
});

test.each([
  ["gcr.io", "eu.gcr.io/p/a", "the host is eu.gcr.io"],
  ["gcr.io", "gcr.io:443/p/a", "ports must be equal"],
  ["*.azurecr.io", "x.y.azurecr.io/a", "never spans a dot"],
  ["app*.k8s.*", "web.k8s.io/a", "the host is web.k8s.io"],
  ["*", "localhost:5000/a", "ports must be equal"],
  ["reg.io:8080/team", "reg.io/team/a", "the image has none"],
  ["reg.io/team", "reg.io/other/a", "does not begin with /team"],
])("%s misses %s, and says why", (pattern, image, reason) => {
  expect(mismatch(pattern, image)).toContain(reason);
});

test.each([
  ["reg.io/*", 'use "reg.io"'],
  ["reg.io:5000/team/*", 'use "reg.io:5000/team/"'],
  ["https://reg.io", 'no scheme; use "reg.io"'],
  ["reg.io:*", "ports take no wildcards"],
  ["reg.io/app:1.0", "tag and digest"],
  ["nginx:latest", "must be a port"],
  ["reg.io/Team", "lower-case"],
  ["nginx", 'use "docker.io/library/nginx"'],
  ["team/app", 'use "docker.io/team/app"'],
  ["index.docker.io", '"docker.io"'],
  ["reg?.io", "only wildcard"],
  [".reg.io", "host name"],
  ["", "host name"],
])("%j can match nothing", (pattern, reason) => {
  expect(whyUnmatchable(pattern)).toContain(reason);
});

test.each([
  ["nginx", "docker.io/library/nginx"],
  ["team/app:1", "docker.io/team/app"],
  ["index.docker.io/nginx", "docker.io/library/nginx"],
  ["localhost/app", "localhost/app"],
  [`reg.io:5000/a/b:v1@sha256:${"a".repeat(64)}`, "reg.io:5000/a/b"],
  ["https://reg.io/a", undefined],
  ["user:secret@reg.io/a", undefined],
  ["--help", undefined],
  ["", undefined],
])("plugins receive %j as %s", (image, repository) => {
  expect(repositoryOf(image)).toBe(repository);
});

test("a reply's keys may be written as in a docker config file", () => {
  expect(keyMatches("https://reg.io/v2/", "reg.io/a")).toBe(true);
  expect(keyMatches("https://index.docker.io/v1/", "docker.io/library/a")).toBe(true);
  expect(keyMatches("https://index.docker.io/v1/", "reg.io/a")).toBe(false);
});

test("a pattern that matches some image is never called unmatchable", () => {
  const word = fc.stringMatching(/^[a-z0-9]([a-z0-9-]{0,4}[a-z0-9])?$/);
  const labels = fc.array(fc.tuple(word, fc.boolean()), { minLength: 2, maxLength: 4 });
  const path = fc.array(word, { minLength: 1, maxLength: 3 }).map((words) => `/${words.join("/")}`);
  fc.assert(
    fc.property(labels, fc.constantFrom("", ":5000"), path, fc.nat(20), (labels, port, path, length) => {
      const image = `${labels.map(([label]) => label).join(".")}${port}${path}`;
      const host = labels.map(([label, wild]) => (wild ? `${label.slice(0, 1)}*` : label)).join(".");
      const pattern = `${host}${port}${path.slice(0, length)}`;
      expect(repositoryOf(`${image}:tag`)).toBe(image);
      expect(mismatch(pattern, image)).toBeUndefined();
      expect(whyUnmatchable(pattern)).toBeUndefined();
    }),
    { seed: 1 },
  );
});
