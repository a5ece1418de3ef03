import assert from "node:assert/strict";
import {execFile} from "node:child_process";
import {readFileSync} from "node:fs";
import {after, test} from "node:test";
import {promisify} from "node:util";

import {AmbimtError, Engine, openHandles} from "ambimt";
import {library} from "ambimt/native";

const engine = await Engine.open();
const long = Array(3000).fill("長い文章を少しずつ訳しています。");
const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");
const script = (source) => promisify(execFile)(process.execPath, ["--input-type=module", "-e", source], {cwd: new URL(".", import.meta.url)});

after(async () => {
  await engine.close();
  assert.equal(openHandles(), 0);
});

async function run(call, text, options) {
  if (call !== "stream") return (await engine[call](text, options)).text;
  let committed = "";
  for await (const result of engine.stream(text, options)) committed += result.text;
  return committed;
}

for (const line of read("../../../tests/cases.tsv").trimEnd().split("\n").filter((line) => line[0] !== "#")) {
  const [call, text, options, status, pattern] = line.split("\t");
  test(`${call} ${text} ${options}`, async () => {
    const got = await run(call, text, JSON.parse(options)).then((message) => ({status: 0, message}), (error) => error);
    assert.match(got.message, new RegExp(pattern));
    assert.equal(got.status, Number(status));
  });
}

test("every C function is declared", () => {
  const declared = read("../../../include/ambimt.h").replace(/\/\*.*?\*\//gs, "").matchAll(/ambimt_(\w+)\(/g);
  assert.deepEqual(Object.keys(library()).sort(), [...declared].map((match) => match[1]).sort());
});

test("offsets index the string", async () => {
  const source = "😀彼は70億ドルを得た。";
  const number = (await engine.translate(source)).annotations.find((a) => a.kind === "number");
  assert.equal(source.slice(number.start, number.end), "70億ドル");
});

test("a bad item fails alone, and a bad type at once", async () => {
  const [bad, good] = await engine.translate(["犬\ud800", "犬です。"]);
  assert.ok(bad.error instanceof AmbimtError && bad.error.code === "INVALID_TEXT");
  assert.match(good.text, /dog/);
  await assert.rejects(engine.translate(7), TypeError);
});

test("a signal and a time limit stop a call, and the event loop runs meanwhile", async () => {
  const controller = new AbortController(), reason = new Error("enough");
  await assert.rejects(engine.translate(long, {signal: controller.signal, onProgress: () => controller.abort(reason)}), reason);
  await assert.rejects(engine.translate(long, {timeout: 1}), {code: "TIMED_OUT"});
  await assert.rejects(engine.translate("犬", {signal: controller.signal}), reason);
});

test("many calls at once are queued, and a large result is read whole", async () => {
  const texts = Array.from({length: 700}, (_, n) => `${n}番`);
  assert.deepEqual((await Promise.all(texts.map((text) => engine.tokenize(text)))).map((r) => r.source), texts);
  assert.deepEqual((await engine.tokenize(texts)).map((r) => r.source), texts);
});

test("closing waits for earlier calls and refuses later ones", async () => {
  const own = await Engine.open(), earlier = own.tokenize(["猫"]);
  await own.close();
  assert.equal((await earlier)[0].text, "猫");
  await assert.rejects(own.tokenize("猫"), {code: "BAD_HANDLE"});
});

test("the host's signal handlers work", async () => {
  const {stdout} = await script(`
    import {spawn} from "node:child_process";
    import {once} from "node:events";
    import {Engine} from "ambimt";
    const engine = await Engine.open(), interrupted = once(process, "SIGINT");
    process.on("SIGCHLD", () => {});
    for (let n = 0; n < 200; n++) {
      if (n === 100) process.kill(process.pid, "SIGINT");
      await Promise.all([engine.translate(n + "番の犬"), n % 4 || once(spawn("true"), "exit")]);
    }
    console.log((await interrupted)[0], (await engine.translate("犬です。")).text);`);
  assert.match(stdout, /^SIGINT .*dog/);
});

test("musl is refused by name", async () => {
  const {stdout} = await script(`
    import {Engine} from "ambimt";
    process.report.getReport = () => ({header: {}});
    await Engine.open().catch((error) => console.log(error.code, error.message));`);
  assert.match(stdout, /^UNSUPPORTED .*musl.*Debian/);
});
