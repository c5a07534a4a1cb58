import { afterAll, describe } from "vitest";
import { testContainers } from "./containers.ts";
import { testCopies } from "./copies.ts";
import { testDevices } from "./devices.ts";
import { testEngine } from "./engine.ts";
import { testExec } from "./exec.ts";
import { testLogs } from "./logs.ts";
import { testNetworks } from "./networks.ts";
import { testImages, testVolumes } from "./storage.ts";
import { Subject, type ConformanceOptions } from "./subject.ts";

const TIMEOUT_MS = 120_000;

/** Declares the vitest tests that hold a provider to the contract. They touch only what they create. */
export function describeConformance(title: string, options: ConformanceOptions): void {
  const subject = new Subject(options);
  describe(title, { timeout: TIMEOUT_MS }, () => {
    afterAll(() => subject.cleanUp(), TIMEOUT_MS);
    describe("engine", () => testEngine(subject));
    describe("containers", () => testContainers(subject));
    describe("devices", () => testDevices(subject));
    describe("exec", () => testExec(subject));
    describe("logs", () => testLogs(subject));
    describe("copies", () => testCopies(subject));
    describe("networks", () => testNetworks(subject));
    describe("volumes", () => testVolumes(subject));
    describe("images", () => testImages(subject));
  });
}
