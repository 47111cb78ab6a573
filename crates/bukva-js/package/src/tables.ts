// Puts the model's largest tables in their place in WebAssembly's memory.
//
// They are laid out for look-ups, and so compress badly. `scripts/tables.ts` moves each into a custom
// section, in an order that gzip does better on, which takes 0.6 MB off the download. The section's
// name is its packing. It starts with three numbers of 32 bits: the table's address, its length, and
// the packing's parameter.

type Unpack = (packed: Uint8Array, table: Uint8Array, parameter: number) => void;

export const HEADER = 12;

/** How many low bits of a slot are an offset. The other twelve are a hash, and do not compress. */
export const OFFSET_BITS = 20;

/** Columns, for rows of `width` bytes. */
function columns(packed: Uint8Array, table: Uint8Array, width: number): void {
  for (let column = 0, from = 0; column < width; column++) {
    for (let to = column; to < table.length; to += width) table[to] = packed[from++]!;
  }
}

/** Columns of half bytes, for rows of `width` bytes. A packed byte has those of two rows. */
function nibbles(packed: Uint8Array, table: Uint8Array, width: number): void {
  const [half, height] = [table.length >> 1, (table.length / width) >> 1];
  for (let pair = 0; pair < height; pair++) {
    for (let column = 0, to = 2 * pair * width; column < width; column++, to++) {
      const low = packed[column * height + pair]!;
      const high = packed[half + column * height + pair]!;
      table[to] = (low & 15) | (high << 4);
      table[to + width] = (low >> 4) | (high & 0xf0);
    }
  }
}

/** Each row of `width` bytes less an earlier row, and then that row's number in two columns. */
function differences(packed: Uint8Array, table: Uint8Array, width: number): void {
  const rows = Math.floor(table.length / width);
  table.set(packed.subarray(0, table.length));
  for (let row = 1; row < rows; row++) {
    const base = packed[table.length + row]! | (packed[table.length + rows + row]! << 8);
    for (let to = row * width, from = base * width; to < (row + 1) * width; ) {
      table[to++]! += table[from++]!;
    }
  }
}

/**
 * Slots of 32 bits. First come the `distinct` offsets, commonest first, as differences in three
 * columns. Then come four columns: the two bytes of each slot's place in that list, and its hash.
 */
function slots(packed: Uint8Array, table: Uint8Array, distinct: number): void {
  const offsets = new Int32Array(distinct);
  for (let at = 0, offset = 0; at < distinct; at++) {
    offset += packed[at]! | (packed[distinct + at]! << 8) | (packed[2 * distinct + at]! << 16);
    offset &= (1 << OFFSET_BITS) - 1;
    offsets[at] = offset;
  }
  const count = table.length >> 2;
  for (let from = 3 * distinct, to = 0; to < table.length; from++, to += 4) {
    const offset = offsets[packed[from]! | (packed[from + count]! << 8)]!;
    table[to] = offset;
    table[to + 1] = offset >> 8;
    table[to + 2] = (offset >> 16) | packed[from + 2 * count]!;
    table[to + 3] = packed[from + 3 * count]!;
  }
}

export const PACKINGS = { columns, nibbles, differences, slots } satisfies Record<string, Unpack>;

export function unpackTables(module: WebAssembly.Module, memory: WebAssembly.Memory): void {
  for (const [name, unpack] of Object.entries(PACKINGS)) {
    for (const section of WebAssembly.Module.customSections(module, name)) {
      const [address, length, parameter] = new Uint32Array(section, 0, HEADER / 4);
      const table = new Uint8Array(memory.buffer, address, length);
      unpack(new Uint8Array(section, HEADER), table, parameter!);
    }
  }
}
