export { deletePlugin, installPlugin, listPlugins } from "../features/plugin-store/commands.ts";
