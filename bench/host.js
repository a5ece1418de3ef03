// Usage: node host.js SENTENCE CALLS. Prints the milliseconds of each call from Node.
import {Engine} from "ambimt";

const engine = await Engine.open({threads: 1});
const times = [];
while (times.length < Number(process.argv[3])) {
  const start = performance.now();
  await engine.translate(process.argv[2]);
  times.push(performance.now() - start);
}
console.log(times.join("\n"));
