#!/usr/bin/env node
// What the kind shim runs. The program takes its name from this file's.
import "../dist/main.js";
