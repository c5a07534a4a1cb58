// Packs the built packages, and prints each tarball's path. Usage: node pack.js DIRECTORY
import console from "node:console";
import process from "node:process";
import { pack, packRoot, publishedPackages } from "./workspace.js";

const directory = process.argv[2];
const tarballs = [packRoot(directory), ...publishedPackages().map((found) => pack(found, directory))];
console.log((await Promise.all(tarballs)).join("\n"));
