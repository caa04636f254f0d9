// How each host of an exported model builds and runs a program. A compiler's warning is an error.
//
//   const run = build("mono", folder, ["Main.cs", "npc.cs"]);
//   const stdout = run(["an", "argument"]);
//
// dotnet and godot are those in $HOSTS/bin, which `make hosts` puts there.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

// Godot ends with status 0 after a script's error, so words on stderr count as a failure too.
function execute([program, ...operands], folder, { seconds = 120, input, mayComplain } = {}) {
  const { status, signal, error, stdout, stderr } = spawnSync(program, operands, {
    cwd: folder,
    // Godot would otherwise leave a folder in the user's home.
    env: { ...process.env, XDG_DATA_HOME: resolve(folder) },
    input,
    encoding: "utf8",
    maxBuffer: Infinity,
    timeout: seconds * 1000,
    killSignal: "SIGKILL",
  });
  const complains = mayComplain ? /^SCRIPT ERROR/m.test(stderr) : Boolean(stderr);
  if (error || status !== 0 || complains) {
    const ending = error?.message ?? signal ?? `status ${status}`;
    const faults = stderr?.slice(Math.max(0, stderr.indexOf("SCRIPT ERROR")));
    const output = `${faults ?? ""}${stdout?.slice(-4000) ?? ""}`;
    throw new Error(
      `${[program, ...operands].join(" ")} failed in ${folder} (${ending})\n${output}`,
    );
  }
  return stdout;
}

function installed(name) {
  const path = resolve(process.env.HOSTS ?? "build/hosts", "bin", name);
  if (!existsSync(path)) {
    throw new Error(`${path} is missing: run \`make hosts\`, or set HOSTS to its folder`);
  }
  return path;
}

// ---- Each of these builds the files, and gives the command that runs them. ----

const compilerOfC = (compiler) => (folder, files, flags) => {
  const options = ["-std=c11", "-O2", "-Wall", "-Wextra", "-Wpedantic", "-Werror", ...flags];
  const sources = files.filter((file) => !file.endsWith(".h"));
  execute([compiler, ...options, ...sources, "-lm", "-o", "program"], folder);
  return [resolve(folder, "program")];
};

// This one is for finding faults, not for speed.
function gxx(folder, files, flags) {
  const sanitizers = ["-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"];
  const sources = files.filter((file) => !file.endsWith(".h"));
  execute(["g++", "-Wall", "-Werror", ...sanitizers, ...flags, ...sources, "-o", "program"], folder);
  return [resolve(folder, "program")];
}

const CSHARP = ["-optimize+", "-warn:4", "-warnaserror+"];

function mono(folder, files, flags) {
  execute(["mcs", "-langversion:6", ...CSHARP, ...flags, "-out:program.exe", ...files], folder);
  return ["mono", "program.exe"];
}

let dotnetCompiler;

function findDotnetCompiler() {
  const sdks = execute([installed("dotnet"), "--list-sdks"], ".");
  const [, version, sdk] = sdks.match(/^(8\.\S+) \[(.*)\]$/m);
  const packs = join(sdk, "../packs/Microsoft.NETCore.App.Ref");
  const pack = readdirSync(packs).find((name) => name.startsWith("8."));
  const assemblies = join(packs, pack, "ref/net8.0");
  const references = readdirSync(assemblies)
    .filter((name) => name.endsWith(".dll"))
    .map((name) => `-r:${join(assemblies, name)}`);
  return { csc: join(sdk, version, "Roslyn/bincore/csc.dll"), references };
}

// The compiler alone takes a fraction of the time of `dotnet build`.
function dotnet(folder, files, flags) {
  const { csc, references } = (dotnetCompiler ??= findDotnetCompiler());
  const options = ["-nologo", ...CSHARP, "-warn:8", "-define:NET6_0_OR_GREATER", ...flags, "-out:program.dll"];
  const framework = { name: "Microsoft.NETCore.App", version: "8.0.0" };
  writeFileSync(join(folder, "references.rsp"), references.map((line) => `"${line}"\n`).join(""));
  writeFileSync(
    join(folder, "program.runtimeconfig.json"),
    JSON.stringify({ runtimeOptions: { framework } }),
  );
  execute([installed("dotnet"), csc, ...options, "@references.rsp", ...files], folder);
  return [installed("dotnet"), "program.dll"];
}

const interpreter = (program) => (_, files, flags) => [program, ...flags, files[0]];

// Godot prints warnings only to a debugger. These are all that are on by default in 4.6, and one more.
const GODOT_WARNINGS = `untyped_declaration
  assert_always_false assert_always_true confusable_capture_reassignment confusable_identifier
  confusable_local_declaration confusable_local_usage constant_used_as_function deprecated_keyword
  empty_file enum_variable_without_default function_used_as_property incompatible_ternary
  int_as_enum_without_cast int_as_enum_without_match integer_division missing_tool
  narrowing_conversion property_used_as_function redundant_await redundant_static_unload
  shadowed_global_identifier shadowed_variable shadowed_variable_base_class standalone_expression
  standalone_ternary static_called_on_instance unassigned_variable unassigned_variable_op_assign
  unreachable_code unreachable_pattern unsafe_void_return unused_local_constant unused_parameter
  unused_private_class_variable unused_signal unused_variable`.split(/\s+/);

// The first file extends SceneTree, and works in `_init`. Without --quit, an error there would hang.
function godot(folder, files, flags) {
  const settings = [
    "config_version=5",
    "[debug]",
    "file_logging/enable_file_logging.pc=false",
    ...[...GODOT_WARNINGS, ...flags].map((warning) => `gdscript/warnings/${warning}=2`),
  ];
  writeFileSync(join(folder, "project.godot"), `${settings.join("\n")}\n`);
  return [installed("godot"), "--headless", "--no-header", "--quit", "--script", files[0], "--"];
}

// `extension` is that of the exported file.
export const TOOLCHAINS = {
  c: { extension: ".h", prepare: compilerOfC("gcc") },
  clang: { extension: ".h", prepare: compilerOfC("clang") },
  "c++": { extension: ".h", prepare: gxx },
  mono: { extension: ".cs", prepare: mono },
  dotnet: { extension: ".cs", prepare: dotnet },
  node: { extension: ".mjs", prepare: interpreter("node") },
  "lua5.1": { extension: ".lua", prepare: interpreter("lua5.1") },
  "lua5.4": { extension: ".lua", prepare: interpreter("lua5.4") },
  luajit: { extension: ".lua", prepare: interpreter("luajit") },
  godot: { extension: ".gd", prepare: godot },
};

// The files lie in the folder, with the program's own first. The flags go to the compiler or the
// interpreter; for Godot they name further warnings. Scripts show their faults only when run.
//
// Gives a function that runs the program in the folder, and gives its stdout. Its options are
// `seconds` until it is stopped, `input` for stdin, and `mayComplain` to allow words on stderr.
export function build(host, folder, files, flags = []) {
  const command = TOOLCHAINS[host].prepare(folder, files, flags);
  return (operands = [], options) => execute([...command, ...operands], folder, options);
}
