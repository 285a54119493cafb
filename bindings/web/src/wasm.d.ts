// scripts/make-page puts the compiled C interface here.
declare module "regbudget.wasm" {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}
