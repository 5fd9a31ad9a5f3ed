// Where sections come from, and the ways in which the visitor can make one fail to come.
import { type Level, type LevelErrorKind, loadLevel } from "ttang";
import { siteUrl } from "../shared/page.js";

export const FIRST_SECTION = "crypt-1";

export const builtInUrl = (section: string): string => siteUrl(`dungeon/levels/${section}.level.json`);

/**
 * The file of a section that a user's level leads to: the one beside it that is named after the section, or else
 * whichever level in the shared folder says that it is that section.
 */
export async function findSection(from: Level, section: string): Promise<string> {
  // The editor hands over levels that no server has.
  const lent = new URLSearchParams(location.search).get(`section.${section}`);
  if (lent) return lent;
  const named = from.sectionUrl(section);
  if (!isShared(from.url) || (await sectionIn(named)) === section) return named;
  const { files }: { files: { path: string }[] } = await (await fetch("/files/")).json();
  for (const { path } of files.filter(({ path }) => path.endsWith(".level.json"))) {
    const url = `/files/${path.split("/").map(encodeURIComponent).join("/")}`;
    if ((await sectionIn(url)) === section) return url;
  }
  return named;
}

/** Whether an address is in a folder that `ttang serve` shares. */
export function isShared(url: string): boolean {
  return new URL(url, location.href).pathname.startsWith("/files/");
}

function sectionIn(url: string): Promise<unknown> {
  const file = fetch(url, { cache: "no-store" }).then((response) => response.json());
  return file.then(({ section }) => section).catch(() => undefined);
}

/** Stand-ins for `fetch`. Each spoils the request, and leaves it to the real loader to notice. */
export const SABOTAGE: Record<LevelErrorKind, (url: string, init: RequestInit) => Promise<Response>> = {
  network() {
    const gone = URL.createObjectURL(new Blob());
    URL.revokeObjectURL(gone);
    return fetch(gone);
  },
  timeout: (_, { signal }) => new Promise((_, reject) => signal?.addEventListener("abort", reject)),
  aborted: (url) => loadLevel(url, { signal: AbortSignal.abort() }).then(() => Response.error()),
  http: (url, init) => fetch(`${url}.missing`, init),
  json: async (url, init) => new Response((await (await fetch(url, init)).text()).slice(0, 200)),
  invalid: (url, init) => altered(url, init, { start: { x: -40, y: 0 }, rows: "many" }),
  section: (url, init) => altered(url, init, { section: "somewhere-else" }),
};

async function altered(url: string, init: RequestInit, changes: object): Promise<Response> {
  return new Response(JSON.stringify({ ...(await (await fetch(url, init)).json()), ...changes }, null, 2));
}
