// A remote bot that needs only bot.proto.
//
//   npm install
//   LADDER_BOT_KEY=... LADDER_GATEWAY_ADDRESS=HOST:PORT node bot.js [path/to/bot.proto]
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const { Worker, isMainThread, parentPort } = require("node:worker_threads");

const MATCHES_AT_ONCE = 2;

// Your bot goes here. It returns the index of a move. Each match has a thread, and so its own
// copy of any variable.
function choose({ view, events, moves, timeLeftMs }) {
  return Math.floor(Math.random() * moves.length);
}

// The gateway drops a bot that does not answer its pings, so the main thread never thinks.
if (!isMainThread) {
  parentPort.on("message", ({ start, decide }) => {
    if (start) return parentPort.postMessage({ ready: { match: start.match } });
    const index = choose({
      view: JSON.parse(decide.viewJson),
      events: JSON.parse(decide.eventsJson),
      moves: JSON.parse(decide.movesJson),
      timeLeftMs: decide.timeLeftMs,
    });
    parentPort.postMessage({ move: { match: decide.match, id: decide.id, index } });
  });
  return;
}

const grpc = require("@grpc/grpc-js");
const { loadSync } = require("@grpc/proto-loader");

const proto = process.argv[2] ?? path.join(__dirname, "../../protos/tabletop/v1/bot.proto");
// Without `defaults`, a zero such as seat 0 would be left undefined.
const { BotService } = grpc.loadPackageDefinition(loadSync(proto, { defaults: true })).tabletop.v1;

const { LADDER_BOT_KEY: key = "", LADDER_CA_FILE: caFile } = process.env;
const address = process.env.LADDER_GATEWAY_ADDRESS ?? "127.0.0.1:50051";
const credentials = address.startsWith("grpcs://")
  ? grpc.credentials.createSsl(caFile ? fs.readFileSync(caFile) : null)
  : grpc.credentials.createInsecure();
const metadata = new grpc.Metadata();
metadata.set("authorization", `Bearer ${key.trim()}`);

const { OK, UNAUTHENTICATED, ABORTED, INVALID_ARGUMENT } = grpc.status;
let stream;
let offered = MATCHES_AT_ONCE;
let pauseMs = 200;
const threads = new Map();

function begin(match) {
  forget(match);
  const thread = new Worker(__filename);
  const answer = (message) => threads.get(match) === thread && stream.write(message);
  thread.on("message", answer);
  thread.on("error", (error) => {
    console.error(error);
    answer({ crash: { match, detail: String(error).slice(0, 2000) } });
  });
  threads.set(match, thread);
  return thread;
}

function forget(match) {
  threads.get(match)?.terminate();
  threads.delete(match);
}

function receive({ welcome, start, decide, end, abort, notice }) {
  if (welcome) {
    console.log(`${welcome.bot} is connected to ${address}.`);
    pauseMs = 200;
  } else if (start) {
    begin(start.match).postMessage({ start });
  } else if (decide) {
    threads.get(decide.match)?.postMessage({ decide });
  } else if (end) {
    console.log(`Match ${end.match}: places ${end.outcome.places.join(", ")}.`);
    forget(end.match);
  } else if (abort) {
    forget(abort.match);
  } else if (notice) {
    console.log(notice.text);
  }
}

function connect() {
  const target = address.replace(/^grpcs?:\/\//, "");
  const client = new BotService(target, credentials, {
    // To a proxy, loopback would be its own machine.
    "grpc.enable_http_proxy": /^(localhost|127\.[\d.]+|\[::1\])(:|$)/.test(target) ? 0 : 1,
    "grpc.keepalive_time_ms": 10_000,
    "grpc.use_local_subchannel_pool": 1,
  });
  stream = client.play(metadata);
  stream.write({ offer: { matches: offered } });
  stream.on("data", receive);
  // Every ending, an error too, also arrives as a status.
  stream.on("error", () => {});
  stream.on("status", ({ code, details }) => {
    client.close();
    [...threads.keys()].forEach(forget);
    console.error(details);
    if ([OK, UNAUTHENTICATED, ABORTED, INVALID_ARGUMENT].includes(code)) {
      process.exit(code === OK ? 0 : 1);
    }
    setTimeout(connect, pauseMs * (0.5 + Math.random() / 2));
    pauseMs = Math.min(2 * pauseMs, 5000);
  });
}

process.once("SIGINT", () => {
  console.error("Finishing the matches already paired. Ctrl-C again forfeits them.");
  offered = 0;
  stream.write({ offer: { matches: offered } });
});

connect();
