import { throws } from "node:assert";
import { Brain } from "./trader.mjs";

const brain = new Brain();
const refused = (work) => throws(work, (error) => (console.log(error.message), error instanceof RangeError));
const buyers = [{ id: "ann", coins: 1 }, { id: "ben", coins: 2 }];
refused(() => brain.decide({ need: "0.5" }));
refused(() => brain.decide({ need: 1.5 }));
refused(() => brain.decide({ need: 0, mood: "glad" }));
refused(() => brain.decide({ need: 0, buyers: [buyers[0], { id: "ben", coins: 10 }] }));
refused(() => brain.decide({ need: 0, buyers: [null] }));
brain.params.margin = 2;
refused(() => brain.decide({ need: 0 }));
brain.setProfile(null);
refused(() => brain.finish("done"));
refused(() => brain.advance(-1));
refused(() => brain.restore({ format: 2 }));
throws(() => (brain.params.margins = 0), TypeError);

brain.decide({ need: 0 });
const led = brain.decide({ need: Brain.decimal(Math.fround(0.95)) });
console.log(`a float leads by the margin: ${led.action}, which does ${led.does}`);
const sold = brain.decide({ need: 0, buyers });
console.log(`${sold.action} for ${sold.target}, in the ${sold.row === 1 ? "second" : "wrong"} row`);
brain.propose({ intent: "offer", price: 0.1, firm: true, words: 'é"😀' });
const verdicts = [0, 1].map(() => (brain.decide({ need: 0 }), brain.accepted()));
console.log(verdicts.map((verdict) => (verdict ? "accepted" : "not")).join(", and then "));
