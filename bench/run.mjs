// `npm run bench [-- SUITE... [--print]]`: runs the suites in bench/suites, and rewrites their pages in bench/results;
// with --print it only shows them. A suite exports `title`, `method` (Markdown: what is timed, and the peers' versions
// and settings) and `run()`, which gives the rows that table.mjs describes.
import { execFileSync, execSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { table } from "./table.mjs";

const here = (path) => new URL(path, import.meta.url);
const options = { print: { type: "boolean" }, child: { type: "boolean" } };
const { values, positionals } = parseArgs({ allowPositionals: true, options });
const suites = readdirSync(here("suites")).map((file) => file.replace(".mjs", ""));
// Bevy takes a quarter of an hour to build, so it runs only by name.
const names = positionals.length ? positionals : suites.filter((name) => name !== "bevy");

if (!values.print && !values.child) {
  execSync("npm run build", { cwd: here(".."), stdio: "inherit" });
  execSync("npm ci --ignore-scripts", { cwd: here("peers"), stdio: "inherit" });
}

for (const name of names) {
  if (names.length === 1) await measure(name);
  // One suite's heap and compiled code would slow the next, so each gets a process.
  else
    execFileSync(process.execPath, [process.argv[1], name, values.print ? "--print" : "--child"], { stdio: "inherit" });
}

async function measure(name) {
  const suite = await import(here(`suites/${name}.mjs`));
  const rows = table(await suite.run());
  const hardware = `Measured on ${cpus()[0].model.trim()}, ${cpus().length} cores, with \`npm run bench -- ${name}\`.`;
  console.log(`\n${suite.title}\n${rows}`);
  const page = `# ${suite.title}\n\n${rows}\n\n${suite.method.trim()}\n\n${hardware}\n`;
  if (!values.print) writeFileSync(here(`results/${name}.md`), page);
}
