// The games that contenders/play.c times. Each has:
//   make    gives the model, and the same in numbers for a table-driven peer
//   world   gives an NPC's next row, from the generator, its last row and its number
//   way     how npcwhy is called, from contenders/library.c
//   peer    the hand-written C
//   target  the most that npcwhy's time may be over the peer's
import * as shapes from "./shapes.mjs";
import * as work from "./workloads.mjs";

const { fraction, range } = work;

const robot = {
  make: () => ({ model: work.robotModel }),
  world: (below) => work.robotRow(below).slice(0, -1),
  npcs: 1000,
  way: "doubles",
  peer: "robot",
};
const robotCrowd = { ...robot, way: "crowd-of-floats", peer: "robot-floats" };

// Steps of four millionths keep the scores off every tie and margin, as robotRow has them.
function driftingRobot(below, last) {
  if (!last) {
    return robot.world(below);
  }
  const step = () => 4 * (below(2001) - 1000);
  const drift = (sense) => ((Math.round(sense * 1e6) + step() + 1e6) % 1e6) / 1e6;
  const row = last.map((value, input) => (input < 3 ? drift(value) : value));
  if (below(50) === 0) {
    row[3 + below(5)] = Number(below(4) > 0);
  }
  return row;
}

// The first frame starts a repair. In the second, help leads by exactly the margin of 0.15.
export const marginPairs = {
  ...robot,
  npcs: 86,
  frames: 2,
  world: (_, last, leak) => [1, leak / 100, (leak + 15) / 100, 0, 1, 1, Number(!!last), 1],
};

const onFractions = {
  world: (below) => range(work.UTILITY_INPUTS, () => fraction(below)),
  npcs: 1000,
  way: "doubles",
};

function utility(actions, curved = false) {
  const make = () => {
    const table = work.utilityTable(actions, curved);
    return { model: work.utilityModel(table), table };
  };
  return { ...onFractions, make, peer: curved ? "curves" : "lines" };
}

// A row has room for the longest list.
function enemies(least, most) {
  return (below) => {
    const row = [fraction(below), fraction(below), least + below(most - least + 1)];
    for (let enemy = 0; enemy < most; enemy++) {
      row.push(50 * fraction(below), Number(below(4) > 0));
    }
    return row;
  };
}

const targets = {
  make: () => ({ model: work.targetsModel() }),
  world: enemies(1000, 1000),
  npcs: 16,
  way: "lists",
  peer: "targets",
};
const companion = {
  make: () => shapes.plainCompanion(27, 27),
  world: shapes.companionRow,
  npcs: 200,
  way: "lists",
  peer: "companion",
};
const planner = { make: shapes.planner, npcs: 200, way: "doubles", peer: "planner" };

export const GAMES = {
  robot: { ...robot, label: "Robot", target: 2.5 },
  "robot-drift": {
    ...robot,
    label: "Robot, drifting floats set one by one",
    world: driftingRobot,
    way: "floats",
    peer: "robot-floats",
  },
  "32x4": { ...utility(32), label: "32 x 4", target: 1 },
  "300x4": { ...utility(300), label: "300 x 4", target: 1 },
  curves: { ...utility(32, true), label: "32 x 4 with logistic and pow" },
  levels: {
    ...onFractions,
    label: "30 levels",
    make: () => ({ model: work.deepModel(30), table: work.utilityTable(30 * 5) }),
    peer: "levels",
    target: 2,
  },
  states: {
    ...onFractions,
    label: "50 states, 3 rows each",
    make: () => shapes.stateTable(50),
    peer: "states",
    target: 4,
  },
  targets: { ...targets, label: "1,000 targets", target: 1 },
  questions: {
    ...targets,
    label: "`any` and `lowest` over 1,000",
    make: shapes.questions,
    peer: "questions",
  },
  companion: { ...companion, label: "27 actions of flags, about 6 targets" },
  tree: {
    label: "Behaviour tree of 31 nodes",
    make: shapes.behaviourTree,
    world: shapes.treeRow,
    npcs: 1000,
    way: "tasks",
    peer: "tree",
  },
  "plan-calm": { ...planner, label: "Planner, new facts 1 time in 20", world: shapes.factsRow(20) },
  "plan-busy": {
    ...planner,
    label: "Planner, a search every time",
    make: shapes.restlessPlanner,
    world: shapes.factsRow(1),
  },
  crowd: { ...robotCrowd, label: "Crowd of 1,000 robots", target: 0.5 },
  "crowd-100": { ...robotCrowd, label: "Crowd of 100 robots", npcs: 100 },
  "crowd-drift": { ...robotCrowd, label: "Crowd of 1,000 robots, drifting", world: driftingRobot },
  "crowd-32x4": { ...utility(32), label: "Crowd of 1,000, 32 x 4", way: "crowd-of-doubles" },
  "crowd-lists": {
    ...targets,
    label: "Crowd of 1,000, about 6 targets each",
    world: enemies(4, 8),
    npcs: 1000,
    way: "crowd-of-doubles",
  },
};
