const MIB = 2 ** 20;

/** Adds up the layers of one pull. It reports a short status each time that changes. */
export class PullProgress {
  readonly #layers = new Map<string, { current: number; total: number }>();
  readonly #report: ((status: string) => void) | undefined;
  #last = "";

  constructor(report: ((status: string) => void) | undefined) {
    this.#report = report;
  }

  downloading(layer: string, current: number, total: number): void {
    if (total <= 0) return;
    this.#layers.set(layer, { current: Math.min(current, total), total });
    const sum = this.#sum();
    const [done, all] = [sum.current, sum.total].map((bytes) => (bytes / MIB).toFixed(1));
    this.#say(`${done} of ${all} MiB (${Math.floor((100 * sum.current) / sum.total)}%)`);
  }

  downloaded(layer: string): void {
    const { current = 0, total = 0 } = this.#layers.get(layer) ?? {};
    if (current < total) this.downloading(layer, total, total);
  }

  /** Shown only once nothing is being downloaded. Some engines do not tell a total. */
  unpacking(current: number, total: number): void {
    const sum = this.#sum();
    if (sum.current < sum.total) return;
    this.#say(total > 0 ? `unpacking (${Math.floor((100 * current) / total)}%)` : "unpacking");
  }

  /** The engine's own words, which are shown until there are bytes to show. */
  note(text: string): void {
    if (this.#layers.size === 0) this.#say(text.replace(/(sha256:[\da-f]{12})[\da-f]{52}/g, "$1"));
  }

  #sum(): { current: number; total: number } {
    return [...this.#layers.values()].reduce(
      (sum, { current, total }) => ({ current: sum.current + current, total: sum.total + total }),
      { current: 0, total: 0 },
    );
  }

  #say(status: string): void {
    if (status !== this.#last) this.#report?.(status);
    this.#last = status;
  }
}
