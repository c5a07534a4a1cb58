import { describeCredentialProviders } from "../suites/credentials.ts";

await describeCredentialProviders();
