// The games in npm's packages. Each takes the package and the game's table, and gives a function
// that makes one NPC's mind. Its `decide` takes the inputs as the hand-written peer does, and gives
// a node or its name. NPCs share all that they can, and no goal or action does any work of its own.
import { range } from "../workloads.mjs";

const rowsOf = (table, width) =>
  range(table.length / width, (row) => Array.from(table.subarray(row * width, (row + 1) * width)));

function groupsOf(items, size) {
  return range(items.length / size, (group) => items.slice(group * size, (group + 1) * size));
}

// ---- yuka ----

const UNABLE = -2;

// yuka has no margin, so the current action gets it as a bonus.
function arbiter({ GoalEvaluator, Think }, margin, scorers) {
  class Evaluator extends GoalEvaluator {
    constructor(node, score) {
      super();
      this.node = node;
      this.score = score;
    }
    calculateDesirability(owner) {
      return this.score(owner.senses) + (owner.action === this.node ? margin : 0);
    }
    setGoal(owner) {
      owner.action = this.node;
    }
  }
  // Reversed, since yuka gives a tie to the last.
  const evaluators = scorers.map((score, action) => new Evaluator(action + 1, score)).reverse();
  class Mind {
    senses = null;
    action = -1;
    think = evaluators.reduce((think, each) => think.addEvaluator(each), new Think(this));
    decide(senses) {
      this.senses = senses;
      this.think.arbitrate();
      return this.action;
    }
  }
  return () => new Mind();
}

const statesOf = (table) =>
  groupsOf(
    rowsOf(table, 3).map(([input, threshold, node]) => ({ input, threshold, to: `s${node - 1}` })),
    3,
  );

export const yuka = {
  robot(library) {
    const charged = (robot) => robot.battery >= 0.1;
    return arbiter(library, 0.15, [
      (robot) => (robot.chargerReachable ? 1 - robot.battery : UNABLE),
      (robot) =>
        charged(robot) && robot.partsAvailable && robot.pumpReachable ? robot.leakSeverity : UNABLE,
      (robot) =>
        charged(robot) && robot.requestActive && robot.doorReachable
          ? robot.requestUrgency
          : UNABLE,
      () => -0.5,
    ]);
  },

  lines(library, table) {
    const lines = rowsOf(table, 4).map(([, input, slope, offset]) => ({ input, slope, offset }));
    const scorer = (considerations) => (inputs) => {
      let score = 1;
      for (let index = 0; index < considerations.length; index++) {
        const { input, slope, offset } = considerations[index];
        score *= Math.min(Math.max(slope * inputs[input] + offset, 0), 1);
      }
      return score;
    };
    return arbiter(library, 0.05, groupsOf(lines, 4).map(scorer));
  },

  states({ State, StateMachine }, table) {
    class TableState extends State {
      constructor(node, rows) {
        super();
        this.node = node;
        this.rows = rows;
      }
      execute(owner) {
        for (const { input, threshold, to } of this.rows) {
          if (owner.inputs[input] > threshold) {
            owner.machine.changeTo(to);
            return;
          }
        }
      }
    }
    const states = new Map(
      statesOf(table).map((rows, state) => [`s${state}`, new TableState(state + 1, rows)]),
    );
    class Mind {
      inputs = null;
      machine = Object.assign(new StateMachine(this), { states });
      decide(inputs) {
        this.inputs = inputs;
        const { machine } = this;
        return (machine.currentState ? machine.update() : machine.changeTo("s0")).currentState.node;
      }
    }
    return () => new Mind();
  },
};

// ---- xstate ----

export const xstate = {
  states({ createActor, createMachine }, table) {
    const transition = ({ input, threshold, to }) => ({
      guard: ({ event }) => event.inputs[input] > threshold,
      target: to,
    });
    const states = statesOf(table).map((rows, state) => [
      `s${state}`,
      { on: { tick: rows.map(transition) } },
    ]);
    const machine = createMachine({ initial: "s0", states: Object.fromEntries(states) });
    class Mind {
      actor = null;
      decide(inputs) {
        if (this.actor) {
          this.actor.send({ type: "tick", inputs });
        } else {
          this.actor = createActor(machine).start();
        }
        return this.actor.getSnapshot().value;
      }
    }
    return () => new Mind();
  },
};

// ---- mistreevous ----

// It has no selector that looks again at earlier children, so each branch of the root is a tree, and
// a loop picks among them. Actions test their own guards, since its `while` throws, which is slow.
export const mistreevous = {
  tree({ BehaviourTree, State }, table) {
    const nodes = rowsOf(table, 3).map(([kind, guard, within]) => ({ kind, guard, within }));
    function childrenOf(node) {
      const children = [];
      for (let at = node + 1; at <= node + nodes[node].within; at += 1 + nodes[at].within) {
        children.push(at);
      }
      return children;
    }
    function define(node) {
      const { kind, guard } = nodes[node];
      return kind === 0
        ? { type: "action", call: "act", args: [node, guard] }
        : { type: kind === 1 ? "sequence" : "selector", children: childrenOf(node).map(define) };
    }
    class Mind {
      inputs = null;
      action = -1;
      status = 0;
      running = null;
      branches = childrenOf(0).map((node) => ({
        guard: nodes[node].guard,
        tree: new BehaviourTree({ type: "root", child: define(node) }, this),
      }));
      act(node, guard) {
        if (node === this.action && this.status !== 0) {
          this.action = -1;
          return this.status === 1 ? State.SUCCEEDED : State.FAILED;
        }
        if (guard >= 0 && this.inputs[guard] === 0) {
          return State.FAILED;
        }
        this.action = node;
        return State.RUNNING;
      }
      decide(inputs) {
        this.inputs = inputs;
        this.status = inputs[inputs.length - 1];
        for (const { guard, tree } of this.branches) {
          if (guard >= 0 && inputs[guard] === 0) {
            continue;
          }
          tree.step();
          if (tree.getState() === State.SUCCEEDED) {
            tree.step();
          }
          if (tree.isRunning()) {
            if (this.running !== tree) {
              this.running?.reset();
              this.running = tree;
            }
            return this.action;
          }
        }
        return -1;
      }
    }
    return () => new Mind();
  },
};
