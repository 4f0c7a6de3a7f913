/** Takes the standard alphabet and the one for URLs, with or without padding. Throws for others. */
export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  const letters = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
  const bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  return bytes;
}

export function toBase64(bytes: Uint8Array): string {
  const CHUNK = 8192;
  let letters = "";
  for (let i = 0; i < bytes.length; i += CHUNK) {
    letters += String.fromCharCode(...bytes.subarray(i, i + CHUNK));
  }
  return btoa(letters);
}
