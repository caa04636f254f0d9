// As much of Unity as the manual's example uses, and ten seconds of its frames.
using System.Reflection;

namespace UnityEngine {
    public class MonoBehaviour {
        public string name = "guard";
        public Transform transform = new Transform();
    }

    public class Transform {
        public Vector3 position;
    }

    public struct Vector3 {
        public float x;
        public static float Distance(Vector3 a, Vector3 b) => System.Math.Abs(a.x - b.x);
    }

    public static class Time {
        public static float deltaTime = 1f / 30;
        public static double timeAsDouble;
    }

    public static class Debug {
        public static void Log(object message) => System.Console.WriteLine(message);
    }

    static class Player {
        static void Send(Guard guard, string message) =>
            typeof(Guard).GetMethod(message, BindingFlags.NonPublic | BindingFlags.Instance).Invoke(guard, null);

        static void Main() {
            var guard = new Guard {player = new Transform()};
            Send(guard, "Start");
            for (int frame = 0; frame < 300; frame++) {
                Time.timeAsDouble += Time.deltaTime;
                guard.player.position.x = 30 - frame % 150 / 5f;
                guard.health = frame % 40 < 38 ? 1 : 0.05f;
                Send(guard, "Update");
            }
            Send(guard, "OnDestroy");
        }
    }
}
