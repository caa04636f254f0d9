using System;
using System.Collections.Generic;
using static TraderBrain;

static class Interface {
    static readonly TraderBrain brain = new TraderBrain();

    static void Refused(System.Action work) {
        try {
            work();
        } catch (ArgumentException error) {
            Console.WriteLine(error.Message);
        }
    }

    static World WithBuyers(int coins) => new World {
        need = 0, buyers = {new BuyersRow {id = "ann", coins = 1}, new BuyersRow {id = "ben", coins = coins}}};

    static string Verdict() {
        brain.Decide(new World {need = 0});
        return brain.Accepted ? "accepted" : "not";
    }

    static long BytesOfDeciding() {
        World[] worlds = {WithBuyers(0), WithBuyers(2), new World {need = 1}};
        long before = GC.GetAllocatedBytesForCurrentThread();
        for (int frame = 0; frame < 3000; frame++) {
            worlds[2].need = frame / 3000f;
            brain.Advance(0.02f);
            brain.Decide(worlds[frame % 3]);
            brain.Finish(Status.Done);
        }
        return GC.GetAllocatedBytesForCurrentThread() - before;
    }

    static void Main() {
        Refused(() => brain.Decide(new World()));
        Refused(() => brain.Decide(new World {need = 1.5}));
        Refused(() => brain.Decide(new World {need = 0, mood = (MoodWord)2}));
        Refused(() => brain.Decide(WithBuyers(10)));
        Refused(() => brain.Decide(new World {need = 0, buyers = {null}}));
        var ann = new BuyersRow {id = "ann", coins = 1};
        Refused(() => brain.Decide(new World {need = 0, buyers = {ann, ann}}));
        brain.Parameters.margin = 2;
        Refused(() => brain.Decide(new World {need = 0}));
        brain.SetProfile(default(Profile));
        brain.Finish(Status.Done);
        Refused(() => brain.Advance(-1));
        Refused(() => brain.Restore("{\"format\": 2}"));

        brain.Decide(new World {need = 0});
        Decision led = brain.Decide(new World {need = 0.95f});
        Console.WriteLine($"a float leads by the margin: {NameOf(led.Action)}, which does {led.Does.ToString().ToLowerInvariant()}");
        Decision sold = brain.Decide(WithBuyers(2));
        Console.WriteLine($"{NameOf(sold.Action)} for {sold.Target}, in the {(sold.Row == 1 ? "second" : "wrong")} row");
        brain.Propose(new Dictionary<string, object> {{"intent", "offer"}, {"price", 0.1f}, {"firm", true}, {"words", "\u00e9\"\U0001F600"}});
        Console.WriteLine(Verdict() + ", and then " + Verdict());
        BytesOfDeciding();
        if (BytesOfDeciding() > 0) Console.WriteLine("deciding allocates");
    }
}
