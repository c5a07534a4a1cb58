export type { ErrorTexts } from "../dialect/error-texts.ts";
export { engineApi, type ApiRequest, type EngineApi, type Method } from "./client.ts";
export { containerBody, type ContainerBody } from "./container-body.ts";
export { apiContainers, type CreateRequest } from "./containers.ts";
export { findSocket, type SocketSearch } from "./find-socket.ts";
export { storedLogin, type Login, type LoginSearch } from "./logins.ts";
export { apiImages, apiNetworks, apiVolumes } from "./resources.ts";
