/** vorhalt.wasm in base64. scripts/npm.sh writes this script. */
declare const base64: string;
export default base64;
