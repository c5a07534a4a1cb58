/** What any container can see of the kernel and the disk that all nodes share. */
export interface HostFacts {
  readonly inotifyInstances: number | undefined;
  readonly inotifyWatches: number | undefined;
  readonly freeDiskBytes: number | undefined;
  readonly availableMemoryBytes: number | undefined;
}

/** Prints a line for each fact that it can read. A node keeps its images and data in /var. */
export const HOST_FACTS_ARGV = [
  "sh",
  "-c",
  "grep . /proc/sys/fs/inotify/max_user_instances /proc/sys/fs/inotify/max_user_watches /proc/meminfo; df -Pk /var",
];

export function parseHostFacts(output: string): HostFacts {
  const read = (pattern: RegExp, unit = 1): number | undefined => {
    const digits = pattern.exec(output)?.[1];
    return digits === undefined ? undefined : Number(digits) * unit;
  };
  return {
    inotifyInstances: read(/max_user_instances:(\d+)/),
    inotifyWatches: read(/max_user_watches:(\d+)/),
    freeDiskBytes: read(/ (\d+) +\d+% +\//, 1024),
    availableMemoryBytes: read(/MemAvailable: +(\d+) kB/, 1024),
  };
}
