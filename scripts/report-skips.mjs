// A reporter for `node --test` that writes one line for each skipped test, with the reason.
export default async function* reportSkips(events) {
  for await (const { type, data } of events) {
    if (type === "test:pass" && data.skip) yield `${data.name}: ${data.skip}\n`;
  }
}
