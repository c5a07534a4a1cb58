import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { NODE_IMAGE, scratchDirectory } from "./environment.ts";
import { docker, lines, program } from "./programs.ts";

/** Every container and volume on an engine, to compare before and after. */
export async function engineContents(
  engine = "docker",
): Promise<{ containers: string[]; volumes: string[] }> {
  const run = program(engine);
  const [containers, volumes] = await Promise.all([
    run(["ps", "--all", "--format", "{{.Names}}"]),
    run(["volume", "ls", "--quiet"]),
  ]);
  return { containers: lines(containers).sort(), volumes: lines(volumes).sort() };
}

/** Builds, on docker, the lab's node image with some files replaced. They are made executable. */
export async function derivedNodeImage(
  tag: string,
  files: Readonly<Record<string, string>>,
): Promise<string> {
  const context = scratchDirectory();
  const copies = Object.entries(files).map(([path, content], index) => {
    writeFileSync(join(context, `file${index}`), content, { mode: 0o755 });
    return `COPY ${JSON.stringify([`file${index}`, path])}`;
  });
  writeFileSync(join(context, "Dockerfile"), [`FROM ${NODE_IMAGE}`, ...copies].join("\n"));
  await docker(["build", "--quiet", "--tag", tag, context]);
  return tag;
}
