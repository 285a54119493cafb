// scripts/make-page puts the compiled page.cpp here.
declare module "regbudget.wasm" {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}
