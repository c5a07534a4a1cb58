/** The endings of the files that are imported as text: programs that run in a node or a container. */
export const EMBEDDED = [".sh", ".go"];

/** @param {string} path */
export const isEmbedded = (path) => EMBEDDED.some((ending) => path.endsWith(ending));

/** @param {string} text */
export const moduleOf = (text) => `export default ${JSON.stringify(text)};\n`;
