import { randomInt, randomUUID } from "node:crypto";
import { mkdir, readdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { processExists } from "@kindred/core/internal";

export interface Slot {
  /** From 1. */
  readonly number: number;
  release(): Promise<void>;
}

/** Takes the lowest number that no living process holds. So there are only as many clusters as busy workers. */
export async function takeSlot(directory: string): Promise<Slot> {
  for (let number = 1; ; number++) {
    const slot = await trySlot(directory, number);
    if (slot) return slot;
  }
}

/** A claim is a file. Of two that are written at once, at least the later sees the other, and withdraws. */
export async function trySlot(directory: string, number: number): Promise<Slot | undefined> {
  await mkdir(directory, { recursive: true, mode: 0o700 });
  const claim = join(directory, `${number}.${process.pid}.${randomUUID()}`);
  const release = (): Promise<void> => rm(claim, { force: true });
  while ((await countClaims(directory, number)) === 0) {
    await writeFile(claim, "");
    if ((await countClaims(directory, number)) === 1) return { number, release };
    await release();
    await sleep(randomInt(50));
  }
  return undefined;
}

async function countClaims(directory: string, number: number): Promise<number> {
  const claims = (await readdir(directory)).filter((name) => name.startsWith(`${number}.`));
  const dead = claims.filter((name) => !processExists(Number(name.split(".")[1])));
  for (const name of dead) await rm(join(directory, name), { force: true });
  return claims.length - dead.length;
}
