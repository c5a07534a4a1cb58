interface Field {
  readonly number: number;
  /** With its tag. */
  readonly encoded: Buffer;
  readonly payload: Buffer;
}

const WIRE = { varint: 0, fixed64: 1, bytes: 2, fixed32: 5 };
const EMPTY = Buffer.alloc(0);

/** A protobuf message, read without its schema. Fields that are not asked for keep their very bytes. */
export class Message {
  readonly bytes: Buffer;
  readonly #fields: readonly Field[];

  /** Throws if the bytes are not a message. */
  constructor(bytes: Buffer = EMPTY) {
    this.bytes = bytes;
    this.#fields = [...fieldsOf(bytes)];
  }

  all(number: number): Buffer[] {
    return this.#fields.filter((field) => field.number === number).map(({ payload }) => payload);
  }

  get(number: number): Buffer | undefined {
    return this.#fields.find((field) => field.number === number)?.payload;
  }

  text(number: number): string {
    return this.get(number)?.toString() ?? "";
  }

  message(number: number): Message {
    return new Message(this.get(number));
  }

  messages(number: number): Message[] {
    return this.all(number).map((payload) => new Message(payload));
  }

  /** A copy with a text, bytes or message field replaced, or with any field removed. */
  with(number: number, payload: Buffer | string | undefined): Message {
    const kept = (test: (other: number) => boolean): Buffer[] =>
      this.#fields.filter((field) => test(field.number)).map(({ encoded }) => encoded);
    const field = payload === undefined ? EMPTY : encodeField(number, payload);
    return new Message(
      Buffer.concat([...kept((other) => other < number), field, ...kept((other) => other > number)]),
    );
  }
}

export function encodeField(number: number, payload: Buffer | string): Buffer {
  const bytes = typeof payload === "string" ? Buffer.from(payload) : payload;
  return Buffer.concat([Buffer.from([...varint(number * 8 + WIRE.bytes), ...varint(bytes.length)]), bytes]);
}

function varint(value: number): number[] {
  return value < 128 ? [value] : [(value % 128) + 128, ...varint(Math.floor(value / 128))];
}

function* fieldsOf(bytes: Buffer): Generator<Field> {
  let offset = 0;
  const readVarint = (): number => {
    for (let value = 0, scale = 1; ; scale *= 128) {
      const byte = bytes.readUInt8(offset++);
      value += (byte % 128) * scale;
      if (byte < 128) return value;
    }
  };
  while (offset < bytes.length) {
    const start = offset;
    const tag = readVarint();
    const wire = tag % 8;
    const length = wire === WIRE.bytes ? readVarint() : 0;
    const payloadStart = offset;
    if (wire === WIRE.bytes) offset += length;
    else if (wire === WIRE.varint) readVarint();
    else if (wire === WIRE.fixed64) offset += 8;
    else if (wire === WIRE.fixed32) offset += 4;
    else throw new RangeError(`protobuf has no wire type ${wire}`);
    if (offset > bytes.length) throw new RangeError("a protobuf field is cut short");
    yield {
      number: Math.floor(tag / 8),
      encoded: bytes.subarray(start, offset),
      payload: bytes.subarray(payloadStart, offset),
    };
  }
}
