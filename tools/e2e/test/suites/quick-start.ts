import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BUSYBOX_IMAGE, CHECKOUT, NODE_IMAGE, program, scratchDirectory } from "../../src/index.ts";

const page = readFileSync(join(CHECKOUT, "docs/guide/quick-start.md"), "utf8");
// Installing is left to tools/packaging, which builds and installs a fresh clone with npm alone.
const afterInstall = page.slice(page.indexOf("## Create a cluster"));
/** Each `sh` block, and the `text` block after it, if the page shows its output. */
const steps = [...afterInstall.matchAll(/^```sh\n(.*?)^```\n(?:\n```text\n(.*?)^```)?/gms)];
const bash = program("bash", "-euo", "pipefail", "-c");

/** Addresses, ages, versions and the widths of columns differ between runs. */
const comparable = (text: string) =>
  text
    .split("\n")
    .map((line) =>
      line
        .replace(/(\d+m)?\d+s\b|\d+m\b|\d+/g, "0")
        .replace(/\s+/g, " ")
        .trim(),
    )
    .filter((line) => line !== "");

/** Where this machine has no route to containers, the step that calls one by its address is left out, as the page says. */
export function quickStartTest({ engine, reachesContainers }) {
  test(`the commands of the quick start work on ${engine}, and print what it shows`, async () => {
    expect(steps.map(([, , shown]) => shown)).toContain("Hello from kindred\n");
    // The lab reaches no registry, so its own two images stand in.
    await program(engine)(["tag", BUSYBOX_IMAGE, "docker.io/library/busybox:1.37"]);
    const options = {
      cwd: scratchDirectory(),
      env: { NODE_IMAGE, ...(engine !== "docker" && { KINDRED_PROVIDER: engine }) },
    };

    for (const [, commands = "", shown = ""] of steps) {
      if (!reachesContainers && commands.includes("http://$address")) continue;
      const script = commands
        .replace("kindred create cluster", '$& --image "$NODE_IMAGE"')
        .replace(/^docker /m, `${engine} `);
      const { stdout } = await bash([`exec 2>&1\n${script}`], options);
      // To copy from when the page's output needs updating.
      console.log(`${commands}\n${stdout}`);
      expect.soft(comparable(stdout), commands).toEqual(expect.arrayContaining(comparable(shown)));
    }
  });
}
