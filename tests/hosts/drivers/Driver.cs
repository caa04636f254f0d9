// Plays the tape of ../tapes.c on the exports in C#. A record's fields are in the model's order.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Text;

static class Driver {
    static string[] words = File.ReadAllText("tape").Split(new[] {' ', '\n'}, StringSplitOptions.RemoveEmptyEntries);
    static int next;
    static TextWriter output = new StreamWriter(Console.OpenStandardOutput(), new UTF8Encoding(false));
    static Type type;
    static object brain;
    static bool isAll, hasIntents;

    static string Word() => next < words.Length ? words[next++] : null;
    static int Int() => int.Parse(Word(), CultureInfo.InvariantCulture);
    static double Number() => long.Parse(Word(), CultureInfo.InvariantCulture) * Math.Pow(2, Int());
    static string Digits(double number) => number.ToString("G17", CultureInfo.InvariantCulture);

    static string Text() {
        string hex = Word();
        return Encoding.UTF8.GetString(Enumerable.Range(0, hex.Length / 2).Select(at => Convert.ToByte(hex.Substring(1 + 2 * at, 2), 16)).ToArray());
    }

    static string Hex(object text) => "x" + string.Concat(Encoding.UTF8.GetBytes((string)text ?? "").Select(unit => unit.ToString("x2")));
    static FieldInfo[] Fields(Type record) => record.GetFields().OrderBy(field => field.MetadataToken).ToArray();
    static object Call(string method, params object[] arguments) => type.GetMethod(method, arguments.Select(one => one.GetType()).ToArray()).Invoke(brain, arguments);
    static object Member(string name, int number) => Enum.ToObject(type.GetNestedType(name), number);

    static object AsNumber<T>(T number) => type.GetNestedType("Number").GetMethod("op_Implicit", new[] {typeof(T)}).Invoke(null, new object[] {number});

    static object Value(Type wanted) {
        double given = Number();
        if (!wanted.IsGenericType) {
            return wanted.IsEnum ? Enum.ToObject(wanted, (int)given) : wanted.IsPrimitive ? Convert.ChangeType(given, wanted) : AsNumber(given);
        }
        var rows = (IList)Activator.CreateInstance(wanted);
        while (rows.Count < given) rows.Add(Record(wanted.GetGenericArguments()[0]));
        return rows;
    }

    static object Record(Type record) {
        object made = Activator.CreateInstance(record);
        foreach (FieldInfo field in Fields(record)) {
            if (field.FieldType == typeof(string)) field.SetValue(made, Text());
            else if (Int() == 1) field.SetValue(made, Value(field.FieldType));
        }
        return made;
    }

    static bool Refuses(Action work) {
        try {
            work();
            return false;
        } catch (TargetInvocationException error) when (error.InnerException.GetType() == typeof(ArgumentException)) {
            output.WriteLine("refused");
            return true;
        }
    }

    static void Decide(object happening, object time, object world) {
        var scores = (Dictionary<string, double>)Call("Scores", world, happening);
        output.WriteLine("scores" + string.Concat(scores.Select(score => " " + Hex(score.Key) + " " + Digits(score.Value))));
        object result = Call("Decide", world, happening);
        foreach (object decision in isAll ? (IEnumerable)result : new[] {result}) {
            Func<string, object> part = name => decision.GetType().GetField(name).GetValue(decision);
            output.WriteLine(string.Join(" ", "decision", Hex(Call("NameOf", part("Action"))), Hex(part("Target")),
                Digits((int)part("Row")), (int)part("Reason"), (int)part("Change")));
        }
        if (hasIntents) output.WriteLine("accepted " + ((bool)Call("get_Accepted") ? 1 : 0));
        output.WriteLine("json " + Call("LogLine", time, "npc"));
        output.WriteLine("json " + Call("Save"));
    }

    static void Obey(string command) {
        if (command == "profile") Call("SetProfile", Member("Profile", Int() + 1));
        if (command == "advance") Call("Advance", AsNumber(Number()));
        if (command == "propose") Call("Propose", Text());
        if (command == "decimal") output.WriteLine("decimal " + AsNumber((float)Number()).ToString());
        if (command == "param") {
            FieldInfo field = Fields(type.GetNestedType("Params"))[Int()];
            field.SetValue(type.GetField("Parameters").GetValue(brain), Value(field.FieldType));
        } else if (command == "finish") {
            object machine = Int(), status = Member("Status", Int());
            Call("Finish", isAll ? new[] {status, machine} : new[] {status});
        } else if (command == "restore") {
            object saved = Text(), time = AsNumber(Number());
            bool refused = Refuses(() => output.WriteLine("restored " + ((int)Call("Restore", saved) > 0 ? 1 : 0)));
            output.WriteLine("json " + (refused ? Call("Save") : Call("LogLine", time, "npc")));
        } else if (command == "decide") {
            object happening = Member("Event", Int()), time = AsNumber(Number()), world = Record(type.GetNestedType("World"));
            Refuses(() => Decide(happening, time, world));
        }
    }

    static void Main() {
        // A player's locale must make no difference.
        var locale = (CultureInfo)CultureInfo.InvariantCulture.Clone();
        locale.NumberFormat.NumberDecimalSeparator = ",";
        CultureInfo.CurrentCulture = locale;
        while (Word() == "model") {
            output.WriteLine("model " + words[next]);
            type = Type.GetType("M" + Word() + "Brain");
            brain = Activator.CreateInstance(type);
            isAll = Int() == 1;
            hasIntents = Int() == 1;
            while (Word() != "begin") {}
            for (string command = Word(); command != "end"; command = Word()) Obey(command);
        }
        output.Flush();
    }
}
