// The live captions example, in Chromium.
import assert from "node:assert/strict";
import {execSync, spawn} from "node:child_process";
import {once} from "node:events";
import {test} from "node:test";

import {chromium} from "playwright-core";

test("words that are piped in become captions, as text", async (t) => {
  const server = spawn(process.execPath, ["examples/node/captions.js"], {stdio: ["pipe", "pipe", "inherit"]});
  t.after(() => server.kill());
  const [address] = await once(server.stdout, "data");
  const executablePath = process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim();
  const browser = await chromium.launch({executablePath, args: ["--disable-background-networking"]});
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(address.toString().trim());
  server.stdin.write("The cat likes the tag <marquee> very much.\nYesterday in Paris my mother bought a ");
  await page.locator("#committed", {hasText: "猫"}).waitFor();
  await page.locator("#tentative", {hasText: /./}).waitFor();
  assert.match(await page.textContent("#committed"), /<marquee>/);
  assert.equal(await page.locator("marquee").count(), 0);
  if (process.env.SCREENSHOT) await page.screenshot({path: process.env.SCREENSHOT});
});
