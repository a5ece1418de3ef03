// Live captions: pipe a speech recogniser's words in, and open the address that this prints.
//
//     recogniser | node captions.js [PORT]
import {readFileSync} from "node:fs";
import {createServer} from "node:http";

import {Engine} from "ambimt";

const page = readFileSync(new URL("captions.html", import.meta.url));
/** @type {Set<import("node:http").ServerResponse>} */
const viewers = new Set();
const captions = {committed: "", tentative: ""};
const event = () => `data: ${JSON.stringify(captions)}\n\n`;

const server = createServer((request, response) => {
  // Another site's page can point its own name at this machine, and must not read the captions.
  if (!/^(localhost|127\.0\.0\.1):\d+$/.test(request.headers.host ?? "")) return void response.writeHead(403).end();
  if (request.url !== "/events") return void response.writeHead(200, {"content-type": "text/html; charset=utf-8"}).end(page);
  response.writeHead(200, {"content-type": "text/event-stream"}).write(event());
  viewers.add(response.on("close", () => viewers.delete(response)));
});
server.listen(Number(process.argv[2] ?? 0), "127.0.0.1", () => {
  console.log(`http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}/`);
});

const engine = await Engine.open();
for await (const {text, tentative = ""} of engine.stream(process.stdin)) {
  Object.assign(captions, {committed: [...captions.committed + text].slice(-400).join(""), tentative});
  for (const viewer of viewers) viewer.write(event());
}
