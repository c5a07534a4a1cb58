import { expect, test } from "vitest";
import { candidateFiles, fileToWrite } from "../../../src/kernel/kubeconfig/paths.ts";

const host = (windows: boolean, existing: string[] = [], writable: string[] = []) => ({
  windows,
  exists: (path: string) => existing.includes(path),
  isWritable: (path: string) => writable.includes(path),
});

test("an explicit file beats KUBECONFIG, which beats the home directory", () => {
  const env = { KUBECONFIG: "/a::/b:/a", HOME: "/home/me" };
  expect(candidateFiles({ path: "mine", env }, host(false))).toEqual(["mine"]);
  expect(candidateFiles({ env }, host(false))).toEqual(["/a", "/b"]);
  expect(candidateFiles({ env: { ...env, KUBECONFIG: ":" } }, host(false))).toEqual([
    "/home/me/.kube/config",
  ]);
});

test("writes the first listed file that exists, or else the last", () => {
  const target = { env: { KUBECONFIG: "/a:/b:/c:/d" } };
  expect(fileToWrite(target, host(false, ["/b", "/c"]))).toBe("/b");
  expect(fileToWrite(target, host(false))).toBe("/d");
});

test("on Windows, splits the list at semicolons", () => {
  expect(candidateFiles({ env: { KUBECONFIG: "C:\\a;D:\\b" } }, host(true))).toEqual(["C:\\a", "D:\\b"]);
});

test("on Windows, prefers a home that has a kubeconfig, then one that is writable", () => {
  const target = { env: { HOME: "C:\\h", HOMEDRIVE: "D:", HOMEPATH: "\\d", USERPROFILE: "C:\\p" } };
  const [drive, profile] = ["D:\\d\\.kube\\config", "C:\\p\\.kube\\config"];
  expect(fileToWrite(target, host(true, [profile, drive], ["C:\\h"]))).toBe(drive);
  expect(fileToWrite(target, host(true, [], ["D:\\d", "C:\\p"]))).toBe(profile);
});
