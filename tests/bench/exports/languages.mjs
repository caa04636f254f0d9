// What ../exports.mjs writes in each language, by the extension of the exported file:
//   extension      of a program
//   assign         a statement that sets an input of `world`
//   pairing        what stands between a key and its value in a literal
//   firstDecision  a program that makes one decision and prints its action
//   trivial        a program that only prints
const likeC = { firstIndex: 0, unequal: "!=" };

export const LANGUAGES = {
  ".h": {
    ...likeC,
    extension: ".c",
    assign: (name, value) => `world->${name} = ${value};`,
    // `think` is external, so that the compiler cannot fold the one world into it and drop the rest.
    firstDecision: `#include "npc.h"
#include <stdio.h>
int think(npc_brain *brain, npc_world *world) {
    npc_decision decision;
    return npc_decide(brain, world, NPC_EVENT_NONE, &decision) ? (int)decision.action : -1;
}
int main(void) {
    npc_brain brain;
    npc_init(&brain);
    npc_world inputs = npc_world_defaults(), *volatile world = &inputs;
    @FILL@
    printf("%d", think(&brain, world));
}
`,
    trivial: `#include <stdio.h>\nint main(void) { puts("0"); }\n`,
  },
  ".cs": {
    ...likeC,
    extension: ".cs",
    assign: (name, value) => `world.${name} = ${value};`,
    firstDecision: `static class First {
    static void Main() {
        var world = new NpcBrain.World();
        @FILL@
        System.Console.Write((int)new NpcBrain().Decide(world).Action);
    }
}
`,
    trivial: "static class First { static void Main() { System.Console.Write(0); } }\n",
  },
  ".mjs": {
    ...likeC,
    extension: ".mjs",
    assign: (name, value) => `world.${name} = ${value};`,
    pairing: ": ",
    firstDecision: `import { Brain } from "./npc.mjs";
const world = {};
@FILL@
console.log(new Brain().decide(world).action);
`,
    trivial: `console.log("0");\n`,
  },
  ".lua": {
    firstIndex: 1,
    unequal: "~=",
    extension: ".lua",
    assign: (name, value) => `world.${name} = ${value}`,
    pairing: " = ",
    firstDecision: `local world = {}
@FILL@
print(require("npc").new():decide(world).action)
`,
    trivial: "print(0)\n",
  },
  ".gd": {
    ...likeC,
    extension: ".gd",
    assign: (name, value) => `world.${name} = ${value}`,
    firstDecision: `extends SceneTree
const Brain = preload("npc.gd")
func _init() -> void:
\tvar world := Brain.World.new()
\t@FILL@
\tprint(Brain.new().decide(world).action)
`,
    trivial: "extends SceneTree\nfunc _init() -> void:\n\tprint(0)\n",
  },
};
