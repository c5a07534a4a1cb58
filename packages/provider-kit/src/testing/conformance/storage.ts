import { test } from "vitest";
import * as z from "zod/mini";
import { archiveOf, entriesOf } from "../archive.ts";
import { code, collect, type Subject } from "./subject.ts";

export function testVolumes(subject: Subject): void {
  const { containers, volumes } = subject.provider;

  test.concurrent(
    "keeps a named volume, and removes an unnamed one with its container",
    async ({ expect }) => {
      const volume = { name: subject.name(), labels: { ...subject.labels, "io.kindred.note": "a,b=c" } };
      await volumes.create(volume, {});
      await volumes.create({ ...volume, labels: {} }, {});
      expect(await volumes.list(volume.labels, {})).toEqual([volume]);
      expect(await volumes.list({ ...subject.labels, "io.kindred.note": "other" }, {})).toEqual([]);

      const named = { type: "volume", name: volume.name, target: "/data" } as const;
      const writer = await subject.started({ mounts: [named, { type: "volume", target: "/var" }] });
      const unnamed = (await subject.inspect(writer))?.volumes.find(({ target }) => target === "/var");
      expect(unnamed?.name).toBeTruthy();
      await containers.copyIn(writer, "/data", archiveOf([{ name: "file", content: "kept" }]), {});
      await expect(volumes.remove(volume.name, {})).rejects.toMatchObject(code("VOLUME_IN_USE"));
      await containers.remove(writer, {});
      expect((await volumes.list({}, {})).map(({ name }) => name)).not.toContain(unnamed?.name);

      const reader = await subject.started({ mounts: [named] });
      expect(await subject.output(reader, "cat", "/data/file")).toBe("kept");
      await containers.remove(reader, {});
      await volumes.remove(volume.name, {});
      await volumes.remove(volume.name, {});
      expect(await volumes.list(volume.labels, {})).toEqual([]);
    },
  );

  test.concurrent("an unnamed volume with labels goes with its container", async ({ expect, skip }) => {
    const labels = { ...subject.labels, [`io.kindred.${subject.name()}`]: 'a,b="c"' };
    const name = await subject.created({
      machine: true,
      mounts: [{ type: "volume", target: "/var", labels }],
    });
    const [volume] = (await subject.inspect(name))?.volumes ?? [];
    await expect(
      subject.created({ name, mounts: [{ type: "volume", target: "/var", labels }] }),
    ).rejects.toMatchObject(code("NAME_IN_USE"));
    const labelled = await volumes.list(labels, {});
    await containers.remove(name, {});
    expect((await volumes.list({}, {})).map((found) => found.name)).not.toContain(volume?.name);
    skip(labelled.length === 0, "The engine cannot label an unnamed volume");
    expect(labelled).toMatchObject([{ name: volume?.name, labels }]);
  });

  test.concurrent(
    "an unnamed volume stays if another container mounts it by name",
    async ({ expect, skip }) => {
      const labels = { ...subject.labels, [`io.kindred.${subject.name()}`]: "borrowed" };
      const owner = await subject.created({ mounts: [{ type: "volume", target: "/data", labels }] });
      const [volume] = await volumes.list(labels, {});
      skip(!volume, "The engine cannot label an unnamed volume");
      const borrower = await subject.created({
        mounts: [{ type: "volume", name: volume?.name, target: "/data" }],
      });
      await containers.remove(owner, {});
      await containers.remove(borrower, {});
      expect(await volumes.list(labels, {})).toEqual([volume]);
    },
  );

  test.concurrent(
    "seeds an unnamed volume from the image, unless it is to be empty",
    async ({ expect, skip }) => {
      const { capabilities } = await subject.provider.info({});
      if (!capabilities.leavesVolumesEmpty) return skip("The provider does not have leavesVolumesEmpty");
      const volume = { type: "volume", target: "/etc", labels: subject.labels } as const;
      const lookForImageFile = async (empty: boolean): Promise<number> => {
        const name = await subject.started({ machine: true, mounts: [{ ...volume, empty }] });
        return (await containers.exec(name, { argv: ["test", "-e", "/etc/passwd"] }, {})).exitCode;
      };
      expect([await lookForImageFile(false), await lookForImageFile(true)]).toEqual([0, 1]);
    },
  );

  test.concurrent("mounts a named volume read-only", async ({ expect }) => {
    const volume = { name: subject.name(), labels: subject.labels };
    await volumes.create(volume, {});
    const mount = { type: "volume", name: volume.name, target: "/data" } as const;
    const writer = await subject.started({ mounts: [mount] });
    await containers.copyIn(writer, "/data", archiveOf([{ name: "file", content: "kept" }]), {});
    const reader = await subject.started({ machine: true, mounts: [{ ...mount, readOnly: true }] });
    expect(await subject.output(reader, "cat", "/data/file")).toBe("kept");
    const { exitCode } = await containers.exec(reader, { argv: ["touch", "/data/file"] }, {});
    expect(exitCode).toBe(1);
  });

  test.concurrent("lists volumes while others come and go", async ({ expect }) => {
    const labels = { ...subject.labels, [`io.kindred.${subject.name()}`]: "busy" };
    const steady = subject.name();
    await volumes.create({ name: steady, labels }, {});
    // Two calls race to create each name, and then to remove it. podman does not order a create and a removal.
    const churn = async (name: string): Promise<void> => {
      for (let round = 0; round < 3; round++) {
        await Promise.all([name, name].map((each) => volumes.create({ name: each, labels }, {})));
        expect((await volumes.list(labels, {})).map((found) => found.name)).toContain(steady);
        await Promise.all([name, name].map((each) => volumes.remove(each, {})));
      }
    };
    await Promise.all([subject.name(), subject.name()].map(churn));
    expect(await volumes.list(labels, {})).toEqual([{ name: steady, labels }]);
  });
}

const DIGEST = /^sha256:[\da-f]{64}$/;
const DockerManifest = z.array(z.object({ Config: z.string() }));
const OciIndex = z.object({ manifests: z.array(z.object({ digest: z.string() })) });

export function testImages(subject: Subject): void {
  const { images } = subject.provider;
  const { image, otherImage, registry } = subject.options;

  test.concurrent("describes an image, and knows none that it lacks", async ({ expect }) => {
    const found = await images.inspect(image, {});
    expect(found?.id).toMatch(DIGEST);
    expect(found?.layers[0]).toMatch(DIGEST);
    expect(found?.names).toContainEqual(
      expect.stringContaining(image.replace(/^docker\.io\/(library\/)?/, "")),
    );
    expect(found).toMatchObject({
      os: "linux",
      architecture: (await subject.provider.info({})).architecture,
    });
    expect(await images.inspect(`localhost/${subject.name()}:absent`, {})).toBeUndefined();
  });

  test.concurrent("saves two images as two", async ({ expect }) => {
    const entries = await entriesOf(images.save([image, otherImage], {}));
    const json = (file: string): unknown =>
      JSON.parse(entries.find(({ name }) => name === file)?.content?.toString() ?? "null");
    const distinct =
      DockerManifest.safeParse(json("manifest.json")).data?.map(({ Config }) => Config) ??
      OciIndex.parse(json("index.json")).manifests.map(({ digest }) => digest);
    expect(new Set(distinct).size).toBe(2);
    await expect(collect(images.save([`localhost/${subject.name()}:absent`], {}))).rejects.toMatchObject(
      code("NOT_FOUND"),
    );
  });

  test.concurrent(
    "makes an image of a container, and removes it",
    async ({ expect, skip, onTestFinished }) => {
      if (!images.commit || !images.remove) return skip("The provider makes no images");
      const { containers } = subject.provider;
      const reference = `kindred/${subject.name()}:made`;
      onTestFinished(() => images.remove?.(reference, {}));
      const source = await subject.started();
      await containers.copyIn(source, "/etc", archiveOf([{ name: "note", content: "kept" }]), {});
      await containers.stop(source, { graceSeconds: 0 });
      // It ends at once if the old container's command is added to it.
      const entrypoint = ["sh", "-c", 'test "$0" = sh && sleep 3601'];
      await images.commit(source, { reference, entrypoint, stopSignal: "SIGTERM" }, {});
      await containers.remove(source, {});

      const made = await subject.started({ image: reference, argv: undefined });
      expect(await subject.output(made, "cat", "/etc/note")).toBe("kept");
      expect((await images.inspect(reference, {}))?.names.join()).not.toContain("localhost/");
      await containers.remove(made, {});
      await images.remove(reference, {});
      await images.remove(reference, {});
      expect(await images.inspect(reference, {})).toBeUndefined();
      await expect(
        images.commit(source, { reference, entrypoint, stopSignal: "SIGTERM" }, {}),
      ).rejects.toMatchObject(code("NOT_FOUND"));
    },
  );

  test.concurrent(
    "pulls an image with progress, and says NOT_FOUND for one that the registry lacks",
    async ({ expect, skip }) => {
      if (!registry) return skip("No registry was given");
      const progress: string[] = [];
      expect(await images.inspect(registry.present, {})).toBeUndefined();
      await images.pull(registry.present, { onProgress: (status) => progress.push(status) });
      expect(await images.inspect(registry.present, {})).toBeDefined();
      expect(progress).not.toEqual([]);
      await expect(images.pull(registry.absent, {})).rejects.toMatchObject(code("NOT_FOUND"));
    },
  );
}
