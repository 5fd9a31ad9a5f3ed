import { init } from "ttang";
import { Artillery } from "../artillery/game.js";
import { DEMO } from "../artillery/words.js";
import { el } from "../shared/controls.js";
import type { Words } from "../shared/language.js";
import { mountDemo, PAGES, siteUrl } from "../shared/page.js";

const OTHERS: [keyof typeof PAGES, Words][] = [
  [
    "island",
    { ko: "아무리 큰 타일 맵도 복사 몇 번으로 그립니다.", en: "Tile maps of any size, drawn with a few copies." },
  ],
  [
    "dungeon",
    {
      ko: "칠한 벽에 그대로 막히고, 몬스터는 길을 찾아옵니다.",
      en: "Painted walls, and monsters that find a way.",
    },
  ],
  [
    "cavern",
    {
      ko: "파고 쌓는 플랫포머. 적은 점프해서 쫓아옵니다.",
      en: "A platformer to dig in, where enemies jump after you.",
    },
  ],
  ["editor", { ko: "그림 한 장을 5분 만에 걸을 수 있는 레벨로.", en: "Make a picture walkable in five minutes." }],
];

await init();
const page = mountDemo({ ...DEMO, id: "home", title: { ko: "게임을 위한 2D 지형 엔진", en: "2D terrain for games" } });
const cards = OTHERS.map(([id, words]) => el("a", { href: siteUrl(`${id}/`) }, el("b", {}, PAGES[id]), words));
page.controls.after(el("div", { className: "cards" }, ...cards));
new Artillery(page);
