export const MIB = 2 ** 20;
export const GIB = 2 ** 30;

export function formatSize(bytes: number): string {
  if (bytes < MIB) return `${Math.ceil(bytes / 1024)} KiB`;
  return bytes >= GIB ? `${(bytes / GIB).toFixed(1)} GiB` : `${Math.round(bytes / MIB)} MiB`;
}

export function countNodes(count: number): string {
  return count === 1 ? "1 node" : `${count} nodes`;
}
