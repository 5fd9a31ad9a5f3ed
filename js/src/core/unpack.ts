import xz from "xz-decompress";

/** The bytes of a module that the build packed as an `.xz` file in base64. */
export async function unpack(packed: string): Promise<ArrayBuffer> {
  const text = atob(packed);
  const input = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) input[index] = text.charCodeAt(index);
  // Not through a `Response`, which takes Node longer to load than all of this.
  const reader = new xz.XzReadableStream(new Blob([input]).stream()).getReader();
  const parts: BlobPart[] = [];
  for (let part = await reader.read(); !part.done; part = await reader.read()) parts.push(part.value as BlobPart);
  return new Blob(parts).arrayBuffer();
}
