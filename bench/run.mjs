// `npm run bench [-- SUITE... [--print]]`: runs the suites in bench/suites, all by default, and rewrites their sections
// of docs/performance.md; with --print it only shows them. A suite exports `title`, `method` (Markdown: what is timed,
// and the peers' versions and settings) and `run()`, which gives the rows that table.mjs describes.
import { execFileSync, execSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { table } from "./table.mjs";

const here = (path) => new URL(path, import.meta.url);
const options = { print: { type: "boolean" }, child: { type: "boolean" } };
const { values, positionals } = parseArgs({ allowPositionals: true, options });
const names = positionals.length ? positionals : readdirSync(here("suites")).map((file) => file.replace(".mjs", ""));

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
  if (!values.print) publish(name, `## ${suite.title}\n\n${rows}\n\n${suite.method.trim()}\n\n${hardware}`);
}

function publish(name, section) {
  const file = here("../docs/performance.md");
  const page = readFileSync(file, "utf8");
  const marked = `<!-- ${name} -->\n${section}\n<!-- /${name} -->\n`;
  const old = new RegExp(`<!-- ${name} -->[^]*<!-- /${name} -->\n`);
  writeFileSync(file, old.test(page) ? page.replace(old, () => marked) : `${page}\n${marked}`);
}
