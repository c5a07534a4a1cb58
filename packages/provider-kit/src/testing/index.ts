export { fakeProvider } from "./fake/provider.ts";
export type * from "./fake/types.ts";
export { describeConformance } from "./conformance/index.ts";
export type { ConformanceOptions } from "./conformance/subject.ts";
