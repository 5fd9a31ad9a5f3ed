// A row is { job, input, ours, peer?, theirs?, must?, aim?, unit? }. `ours` and `theirs` are in `unit`: "ms" (the
// default), "bytes" or "fps". `must` and `aim` are targets for the ratio theirs / ours.

const SCALES = {
  ms: { s: 1e3, ms: 1, µs: 1e-3, ns: 1e-6 },
  bytes: { GiB: 2 ** 30, MiB: 2 ** 20, KiB: 2 ** 10, B: 1 },
  fps: { fps: 1 },
};

const digits = (value) => Number(value.toPrecision(3)).toLocaleString("en-US", { maximumFractionDigits: 3 });

function figure(value, unit = "ms") {
  const scales = Object.entries(SCALES[unit]);
  const [name, size] = scales.find(([, size]) => value >= size) ?? scales.at(-1);
  return `${digits(value / size)} ${name}`;
}

function verdict(ratio, { must, aim }) {
  if (must == null) return "";
  const targets = aim == null ? `${must}×` : `${must}× / ${aim}×`;
  if (ratio < must) return `${targets}: **missed**`;
  return `${targets}: ${aim == null ? "met" : ratio < aim ? "must met" : "aim met"}`;
}

function line(row) {
  const ratio = row.theirs / row.ours;
  const against =
    row.theirs == null
      ? ["", "", "", ""]
      : [row.peer, figure(row.theirs, row.unit), `${digits(ratio)}×`, verdict(ratio, row)];
  return `| ${[row.job, row.input, figure(row.ours, row.unit), ...against].join(" | ")} |`;
}

/** The rows as a Markdown table. */
export function table(rows) {
  const head = ["| Job | Input | ttang | Peer | Peer's figure | Ratio | Must / aim |", "|---|---|--:|---|--:|--:|---|"];
  return [...head, ...rows.map(line)].join("\n");
}

/** The rows with those of one job together. */
export function byJob(rows) {
  return [...new Set(rows.map(({ job }) => job))].flatMap((job) => rows.filter((row) => row.job === job));
}
