/** A growing buffer with the pieces of Protobuf's binary format. */
export class Writer {
  private bytes = new Uint8Array(4096);
  private view = new DataView(this.bytes.buffer);
  length = 0;

  get capacity(): number {
    return this.bytes.length;
  }

  /** What has been written. It is not a copy. */
  written(): Uint8Array {
    return this.bytes.subarray(0, this.length);
  }

  /** From 0 to 2^32 - 1. */
  varint(value: number): void {
    this.reserve(5);
    for (; value > 0x7f; value >>>= 7) this.bytes[this.length++] = value | 0x80;
    this.bytes[this.length++] = value;
  }

  varint64(value: bigint): void {
    this.reserve(10);
    value = BigInt.asUintN(64, value);
    for (; value > 0x7fn; value >>= 7n) this.bytes[this.length++] = Number(value & 0x7fn) | 0x80;
    this.bytes[this.length++] = Number(value);
  }

  double(value: number): void {
    this.reserve(8);
    this.view.setFloat64(this.length, value, true);
    this.length += 8;
  }

  float(value: number): void {
    this.reserve(4);
    this.view.setFloat32(this.length, value, true);
    this.length += 4;
  }

  /** The length of an array's memory, and that memory. */
  memory(array: ArrayBufferView): void {
    this.varint(array.byteLength);
    this.reserve(array.byteLength);
    this.bytes.set(new Uint8Array(array.buffer, array.byteOffset, array.byteLength), this.length);
    this.length += array.byteLength;
  }

  /** Leaves a byte for the length of what follows, up to `end`. */
  begin(): number {
    this.varint(0);
    return this.length;
  }

  end(start: number): void {
    const size = this.length - start;
    let extra = 0;
    for (let rest = size >>> 7; rest > 0; rest >>>= 7) extra++;
    this.reserve(extra + 5);
    if (extra > 0) this.bytes.copyWithin(start + extra, start, this.length);
    this.length = start - 1;
    this.varint(size);
    this.length += size;
  }

  private reserve(count: number): void {
    if (this.length + count <= this.bytes.length) return;
    const larger = new Uint8Array(Math.ceil(1.5 * (this.length + count)));
    larger.set(this.written());
    this.bytes = larger;
    this.view = new DataView(larger.buffer);
  }
}
