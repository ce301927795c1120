// Runs the workload's wasm module under Node.js.
import { readFileSync } from "node:fs";

const log = (text, length) => console.log(Buffer.from(instance.exports.memory.buffer, text, length).toString());
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), { host: { log } });
process.exitCode = instance.exports.main();
