import { explain, Trouble } from "../../shared/causes.js";
import { siteUrl } from "../../shared/page.js";
import { type Folder, LEVEL_SUFFIX } from "./folder.js";

const PATIENCE_MS = 60_000;

/** A sign-in page, or another program on the same port, may answer anything with 200. */
const STRANGER = {
  ko: "ttang serve가 아닌 곳에서 응답이 왔습니다. 프록시나 로그인 페이지가 끼어 있는지 확인하세요.",
  en: "The answer is not from ttang serve. Check for a proxy or a sign-in page in between.",
};

/** What `ttang serve` means by a status, where that is more than HTTP does. */
const REFUSALS: Record<number, string> = {
  415: "이 확장자로는 저장할 수 없습니다",
  422: "파일이 손상되었거나 서버가 읽지 못하는 형식입니다",
};

/** The address of a file in the folder that `ttang serve` shares. */
export function fileUrl(path: string): string {
  return siteUrl(`files/${path.split("/").map(encodeURIComponent).join("/")}`);
}

/** The folder that `ttang serve DIR` shares. */
export const serverFolder: Folder = {
  home: "server",
  holdsPictures: true,

  async levels() {
    const { files } = (await (await request("")).json()) as { files: { path: string }[] };
    return files.map(({ path }) => path).filter((path) => path.endsWith(LEVEL_SUFFIX));
  },

  has: async (path) => (await request(path, { method: "HEAD" }, 404)).ok,

  async read(path) {
    const response = await request(path, {}, 404);
    return response.ok ? { blob: await response.blob(), version: versionOf(response) } : null;
  },

  async write(path, body, expected) {
    const headers: HeadersInit = expected === null ? { "If-None-Match": "*" } : { "If-Match": expected };
    const response = await request(path, { method: "PUT", headers, body, redirect: "manual" }, 412);
    return response.ok ? versionOf(response) : null;
  },
};

/** Whether this page is served together with a folder. Static hosts answer with a 404 or with a page. */
export function isFolderShared(): Promise<boolean> {
  return serverFolder.levels().then(
    () => true,
    () => false,
  );
}

function versionOf(response: Response): string {
  const tag = response.headers.get("ETag");
  if (tag === null) throw new Trouble(STRANGER);
  // A proxy that compresses marks the server's tag as weak, and `If-Match` never matches a weak one.
  return tag.replace(/^W\//, "");
}

/** Throws for any failure but the `expected` status. */
async function request(path: string, init: RequestInit = {}, expected = 0): Promise<Response> {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const response = await fetch(fileUrl(path), { ...init, cache: "no-store", signal }).catch(() => {
    throw new Trouble({
      ko: "서버가 응답하지 않습니다. ttang serve가 실행 중인지 확인하세요.",
      en: "The server does not answer. Check that ttang serve is running.",
    });
  });
  if (response.type === "opaqueredirect") throw new Trouble(STRANGER);
  if (response.ok || response.status === expected) return response;
  const { status } = response;
  const en = `${(await response.text()).trim().slice(0, 600)} (HTTP ${status})`;
  const cause = REFUSALS[status] ?? explain(Object.assign(new Error(en), { status })).ko;
  throw new Trouble({ ko: path ? `${path}: ${cause}` : cause, en });
}
