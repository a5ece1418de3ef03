// Usage: node host.js FEATURE FORMAT FILE CALLS. It does what host.c does.
import {readFileSync} from "node:fs";
import {Engine} from "ambimt";

const [feature, format, file, calls] = process.argv.slice(2);
const engine = await Engine.open(), data = readFileSync(file, "utf8");
const texts = format === "text" ? data.trimEnd().split("\n") : [data];
const times = [];
while (times.length < Number(calls)) {
  const start = performance.now();
  if (feature === "stream") for await (const result of engine.stream(texts.map((line) => line + "\n"))) void result;
  else await engine[/** @type {"translate"} */ (feature)](texts, {format: /** @type {"text"} */ (format)});
  times.push(performance.now() - start);
}
console.log(times.join("\n"));
