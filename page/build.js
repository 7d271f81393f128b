// Writes dist/gamec.html: the page, its worker and the library as WebAssembly, in one file.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";

import { gzipAsync } from "@gfx/zopfli";
import { buildSync } from "esbuild";

const TARGET = "wasm32-unknown-unknown";
const MAX_FILE_BYTES = 2_500_000;
/** As deep as the stack of a server thread. */
const STACK_BYTES = 2 << 20;
/** The last versions for Windows 7, and the first Safari with vector instructions. */
const BROWSERS = ["chrome109", "firefox115", "safari16.4"];

/**
 * @param {string} program
 * @param {string[]} args
 * @returns {string} The standard output.
 */
const runProgram = (program, args) =>
  execFileSync(program, args, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] }).trim();

/** @returns {string} The path of the WebAssembly module. */
function compileLibrary() {
  const flags = [
    "-Ctarget-feature=+simd128",
    `-Clink-arg=-zstack-size=${STACK_BYTES}`,
    // Panic locations would otherwise put the builder's home directory into the file.
    `--remap-path-prefix=${homedir()}=`,
  ];
  runProgram("cargo", [
    ...["rustc", "--lib", "--crate-type=cdylib", "--release", "--locked", `--target=${TARGET}`],
    ...["--no-default-features", "--features=wasm", "--target-dir=../target"],
    // For size. The module is a fifth smaller than at level 3, and at most a sixth slower.
    ...['opt-level="s"', "lto=true", "package.gamec.codegen-units=1"].map(
      (setting) => `--config=profile.release.${setting}`,
    ),
    `--config=target.${TARGET}.rustflags=${JSON.stringify(flags)}`,
    ...process.argv.slice(2),
  ]);
  return `../target/${TARGET}/release/gamec.wasm`;
}

/** @returns {string} The path of the `wasm-bindgen` program that matches the crate's version. */
function installBindgen() {
  const version = runProgram("cargo", ["pkgid", "wasm-bindgen"]).split("@")[1];
  const root = `../target/wasm-bindgen-${version}`;
  if (!existsSync(`${root}/bin`)) {
    runProgram("cargo", [
      ...["install", "wasm-bindgen-cli", `--version=${version}`, "--bin=wasm-bindgen"],
      ...["--locked", "--debug", "--config=profile.dev.debug=false", `--root=${root}`],
    ]);
  }
  return `${root}/bin/wasm-bindgen`;
}

/** @param {string} entryPoint A script or a stylesheet. */
const bundleFile = (entryPoint) =>
  buildSync({
    entryPoints: [entryPoint],
    bundle: true,
    minify: true,
    charset: "utf8",
    target: BROWSERS,
    write: false,
  }).outputFiles[0].text;

/** @param {string} text An inline script or stylesheet. */
const formatHashSource = (text) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

async function assemblePage() {
  const [script, worker, style] = ["standalone.js", "worker.js", "style.css"].map((name) =>
    bundleFile(`src/${name}`),
  );
  // Zopfli's output is 5% smaller than that of zlib.
  const compressed = await gzipAsync(readFileSync("build/gamec_bg.wasm"), { numiterations: 3 });
  const module = Buffer.from(compressed).toString("base64");
  // The policy lets the page request nothing.
  const policy = [
    "default-src 'none'",
    `script-src ${formatHashSource(script)} 'wasm-unsafe-eval'`,
    `style-src ${formatHashSource(style)}`,
    "worker-src blob:",
    "img-src data: blob:",
  ].join("; ");
  const icon = `data:image/svg+xml;base64,${readFileSync("src/icon.svg", "base64")}`;
  return readFileSync("src/index.html", "utf8")
    .replaceAll("icon.svg", icon)
    .replace("<title>", `<meta http-equiv="Content-Security-Policy" content="${policy}" />$&`)
    .replace(/<link rel="stylesheet".*/, () => `<style>${style}</style>`)
    .replace(/<script .*/, () =>
      [
        `<script type="module">${script}</script>`,
        `<script type="text/plain" id="worker-source">${worker}</script>`,
        `<script type="text/plain" id="module-bytes">${module}</script>`,
      ].join("\n"),
    );
}

process.chdir(import.meta.dirname);
runProgram(installBindgen(), [
  compileLibrary(),
  ...["--target=web", "--out-dir=build", "--omit-default-module-path"],
  ...["--remove-name-section", "--remove-producers-section"],
]);
const page = Buffer.from(await assemblePage());
if (page.length > MAX_FILE_BYTES) {
  throw new RangeError(`the page has ${page.length} bytes, over the limit of ${MAX_FILE_BYTES}`);
}
mkdirSync("dist", { recursive: true });
writeFileSync("dist/gamec.html", page);
console.log(`dist/gamec.html: ${page.length} bytes`);
