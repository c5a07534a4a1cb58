/** A result that one step leaves for the steps that need it. */
export class StepResult<T> {
  #value: T | undefined;

  get isSet(): boolean {
    return this.#value !== undefined;
  }

  get value(): T {
    if (this.#value === undefined)
      throw new Error("A step read a result without needing the step that sets it");
    return this.#value;
  }

  set value(value: T) {
    this.#value = value;
  }
}
