import { test } from "vitest";
import { archiveOf, entriesOf, type Entry } from "../archive.ts";
import { code, collect, type Subject } from "./subject.ts";

/** No entry for any parent directory, whether that exists or not. */
const FILES: Entry[] = [
  { name: "new/deep/file", content: "one", mode: 0o640, uid: 12, gid: 34 },
  { name: "tmp/file", content: "two", mode: 0o755 },
  { name: "etc/in/a:volume", content: "three", mode: 0o600, uid: 56, gid: 78 },
];

export function testCopies(subject: Subject): void {
  const { provider } = subject;
  const { containers } = provider;
  const read = (name: string, path: string): Promise<Entry[]> =>
    entriesOf(containers.copyOut(name, path, {}));

  for (const state of ["running", "never started"]) {
    test.concurrent(
      `copies into and out of a container that is ${state}, through its volumes`,
      async ({ expect, skip }) => {
        const { copiesWhileStopped } = (await provider.info({})).capabilities;
        skip(state !== "running" && !copiesWhileStopped, "The provider does not copy while stopped");
        const name = await subject.created({ mounts: [{ type: "volume", target: "/etc" }] });
        if (state === "running") await containers.start(name, {});
        const [before] = await read(name, "/tmp");

        await containers.copyIn(name, "/", archiveOf(FILES), {});

        expect(await read(name, "/new/deep")).toMatchObject([
          { name: "deep", mode: 0o755 },
          { name: "deep/file", content: Buffer.from("one"), mode: 0o640 },
        ]);
        expect(await read(name, "/etc/in/a:volume")).toMatchObject([{ name: "a:volume", mode: 0o600 }]);
        expect((await read(name, "/tmp"))[0]?.mode).toBe(before?.mode);

        await expect(collect(containers.copyOut(name, "/absent", {}))).rejects.toMatchObject(
          code("NOT_FOUND"),
        );

        await containers.start(name, {});
        expect(await subject.output(name, "cat", "/new/deep/file", "/tmp/file", "/etc/in/a:volume")).toBe(
          "onetwothree",
        );
        expect(await subject.output(name, "stat", "-c", "%u:%g", "/new/deep/file", "/etc/in/a:volume")).toBe(
          "12:34\n56:78",
        );
        // The volume was seeded from the image all the same.
        expect(await subject.output(name, "cat", "/etc/passwd")).toContain("root");
      },
    );
  }

  test.concurrent("moves a stopped container's volume to a new container", async ({ expect, skip }) => {
    skip(
      !(await provider.info({})).capabilities.copiesWhileStopped,
      "The provider does not copy while stopped",
    );
    const mounts = [{ type: "volume", target: "/var" }] as const;
    const [source, copy] = await Promise.all([subject.started({ mounts }), subject.created({ mounts })]);
    const longName = "long/".repeat(30) + "file";
    const entries = [
      { name: longName, content: "kept", mode: 0o600, uid: 12, gid: 34 },
      { name: "link", link: longName },
    ];
    await containers.copyIn(source, "/var", archiveOf(entries), {});
    await containers.stop(source, { graceSeconds: 0 });

    await containers.copyIn(copy, "/", containers.copyOut(source, "/var", {}), {});

    expect(await read(copy, "/var")).toEqual(
      expect.arrayContaining([
        expect.objectContaining({ name: `var/${longName}`, mode: 0o600, uid: 12, gid: 34 }),
        expect.objectContaining({ name: "var/link", link: longName }),
      ]),
    );
    await containers.start(copy, {});
    expect(await subject.output(copy, "cat", `/var/${longName}`)).toBe("kept");
  });
}
