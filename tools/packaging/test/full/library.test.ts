import { expect, test } from "vitest";
import { inLab, scratch } from "../installed.ts";
import { exampleOf, libraryProject } from "../library-project.ts";

const root = scratch();

test.skipIf(process.env.INSTALL_TESTS_WITHOUT_LAB)("the page's first example runs in the lab", async () => {
  const { project } = await libraryProject(root);
  // The lab has no kindest/node, so its own image stands in. Nothing else is changed.
  const { stdout } = await inLab(
    project,
    `sed -i 's/name: "test",/& image: process.env.LAB_NODE_IMAGE,/' create.js
    node create.js
    docker ps --all --format '{{.Names}}'`,
  );
  expect(stdout).toBe(`${exampleOf("create").shown}kindred-registry-5002`);
});
