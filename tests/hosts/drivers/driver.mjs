// Plays the tape of ../tapes.c on the exports in JavaScript.
import { readFileSync } from "node:fs";

const words = readFileSync("tape", "utf8").trim().split(/\s+/);
let next = 0;
const word = () => words[next++];
const int = () => Number(word());
const number = () => int() * 2 ** int();
const text = () => Buffer.from(word().slice(1), "hex").toString();
const hex = (string) => `x${Buffer.from(string ?? "").toString("hex")}`;
const many = (read, count = int()) => Array.from({ length: count }, read);
const lines = [];

function type() {
  const [name, kind] = [text(), word()];
  return { name, kind, parts: many(kind === "l" ? type : text) };
}

function value({ kind, parts }) {
  const given = number();
  if (kind === "l") {
    return many(() => ({ id: text(), ...record(parts) }), given);
  }
  return kind === "w" ? parts[given] : kind === "b" ? given !== 0 : given;
}

const record = (types) =>
  Object.fromEntries(types.flatMap((one) => (int() ? [[one.name, value(one)]] : [])));

function refusing(work) {
  try {
    work();
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    lines.push("refused");
    return true;
  }
}

while (word() === "model") {
  const { Brain } = await import(`./m${words[next]}.mjs`);
  lines.push(`model ${word()}`);
  const [isAll, hasIntents] = [int(), int()];
  const [inputs, params, events, profiles] = [many(type), many(type), many(text), many(text)];
  const brain = new Brain();
  const commands = {
    begin: () => {},
    profile: () => brain.setProfile(profiles[int()]),
    param: (param = params[int()]) => (brain.params[param.name] = value(param)),
    advance: () => brain.advance(number()),
    finish: (machine = int()) => brain.finish(["running", "done", "failed"][int()], machine),
    propose: () => brain.propose(text()),
    decimal: () => lines.push(`decimal ${Brain.decimal(number())}`),
    restore(saved = text(), time = number()) {
      const refused = refusing(() => lines.push(`restored ${Number(brain.restore(saved) > 0)}`));
      lines.push(`json ${refused ? JSON.stringify(brain.save()) : brain.logLine(time, "npc")}`);
    },
    decide(event = events[int()], time = number(), world = record(inputs)) {
      refusing(() => {
        const scores = Object.entries(brain.scores(world, event));
        lines.push(["scores", ...scores.flatMap(([name, score]) => [hex(name), score])].join(" "));
        const result = brain.decide(world, event);
        for (const { action, target, row = -1, reason, change } of isAll ? result : [result]) {
          lines.push(`decision ${hex(action)} ${hex(target)} ${row} ${reason} ${change}`);
        }
        if (hasIntents) lines.push(`accepted ${Number(brain.accepted())}`);
        lines.push(`json ${brain.logLine(time, "npc")}`, `json ${JSON.stringify(brain.save())}`);
      });
    },
  };
  for (let command; (command = word()) !== "end"; ) {
    commands[command]();
  }
}
console.log(lines.join("\n"));
