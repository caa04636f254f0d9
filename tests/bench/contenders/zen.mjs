// The robot as a zen-engine decision graph. See contest.h; the third argument is the folder that
// holds node_modules.
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";

const [worldsPath, answersPath, folder] = process.argv.slice(2);
const { ZenEngine } = createRequire(`${folder}/`)("@gorules/zen-engine");

const names = "battery leak urgency charger parts pump request door current".split(" ");
const expressions = Object.entries({
  charge: "charger == 1 ? 1 - battery : -1",
  repair: "parts == 1 and pump == 1 ? leak : -1",
  help: "request == 1 and door == 1 ? urgency : -1",
  highest: "max([$.charge, $.repair, $.help])",
  running: "current == 0 ? $.charge : current == 1 ? $.repair : current == 2 ? $.help : -1",
  best: "$.highest < 0 ? 3 : $.charge == $.highest ? 0 : $.repair == $.highest ? 1 : 2",
  scored: "$.running >= 0 and $.highest - $.running < 0.15 ? current : $.best",
  action: "battery < 0.1 ? (charger == 1 ? 0 : 3) : $.scored",
}).map(([key, value]) => ({ id: key, key, value }));

const decision = new ZenEngine().createDecision({
  nodes: [
    { id: "in", name: "in", type: "inputNode" },
    { id: "rule", name: "rule", type: "expressionNode", content: { expressions } },
    { id: "out", name: "out", type: "outputNode" },
  ],
  edges: [
    { id: "first", sourceId: "in", targetId: "rule" },
    { id: "second", sourceId: "rule", targetId: "out" },
  ],
});

const numbers = new Float64Array(new Uint8Array(readFileSync(worldsPath)).buffer);
const worlds = Array.from({ length: numbers.length / names.length }, (_, world) =>
  Object.fromEntries(names.map((name, index) => [name, numbers[world * names.length + index]])),
);

// All at once, since waiting for each answer in turn is several times slower.
let best = Infinity;
for (let pass = 0; pass < 3; pass++) {
  const start = performance.now();
  const replies = await Promise.all(worlds.map((world) => decision.evaluate(world)));
  best = Math.min(best, performance.now() - start);
  writeFileSync(answersPath, Int8Array.from(replies.map((reply) => reply.result.action)));
}
console.log((best * 1e6) / worlds.length);
