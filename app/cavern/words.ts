import type { Words } from "../shared/language.js";
import type { Demo } from "../shared/page.js";

export const DEMO: Demo = {
  id: "cavern",
  title: { ko: "동굴: 보석을 모두 모아 탈출하세요", en: "Cavern: find the gems, get out" },
  lead: {
    ko: "방향키·WASD·스틱으로 움직입니다. Space는 점프, X는 파기, C는 쌓기입니다.",
    en: "Move with the arrows, WASD or a stick. Space jumps, X digs and C builds.",
  },
  checks: [
    {
      ko: "충돌 표시를 켜고 언덕과 방의 경계를 달려 보세요. 속도가 그대로이고 이음매에 걸리지 않습니다.",
      en: "Show the collision, and run over a hill and into the next room. You keep your speed, and feel no seam.",
    },
    {
      ko: "경로 표시를 켜고 발판 위로 달아나 보세요. 도깨비가 뛰고, 떨어지고, 사다리를 타며 따라옵니다.",
      en: "Show the routes, and flee up the platforms. An imp jumps, drops and climbs after you.",
    },
    {
      ko: "쫓기는 중에 흙을 파거나 쌓아 보세요. 가까운 칸은 눌러도 됩니다. 그림과 벽과 경로가 함께 바뀝니다.",
      en: "Dig or build during a chase, or tap a cell near you. The picture, the walls and the route change together.",
    },
    {
      ko: "게임패드에서는 A가 점프, X가 파기, B가 쌓기입니다.",
      en: "On a gamepad, A jumps, X digs and B builds.",
    },
  ],
  tunes: [
    {
      ko: "HERO (app/cavern/game.ts): 점프의 높이와 시간입니다. 중력과 속도는 여기서 정해집니다.",
      en: "HERO in app/cavern/game.ts: the jump's height and duration, from which gravity and speed follow.",
    },
    {
      ko: "BODY (imp.ts): 도깨비의 점프를 낮추면 갈 수 있는 곳이 줄어듭니다. 다시 구울 것은 없습니다.",
      en: "BODY in imp.ts: lower an imp's jump, and it reaches fewer places. There is nothing to bake again.",
    },
    {
      ko: "world/cavern.ldtk: 방 네 개와 자동 타일 규칙이 든 LDtk 프로젝트입니다.",
      en: "world/cavern.ldtk: an LDtk project of four rooms, with their auto-layer rules.",
    },
  ],
};

export const WORDS = {
  canvas: { ko: "동굴 게임 화면", en: "The cavern game" },
  jump: { ko: "점프", en: "Jump" },
  dig: { ko: "파기", en: "Dig" },
  build: { ko: "쌓기", en: "Build" },
  routes: { ko: "적의 경로", en: "Enemies' routes" },
  collision: { ko: "충돌", en: "Collision" },
  restart: { ko: "처음부터", en: "Restart" },
  again: { ko: "다시 하기", en: "Play again" },
  won: { ko: "탈출했습니다!", en: "You got out!" },
  failed: { ko: "동굴을 불러오지 못했습니다", en: "The cavern did not load" },
} satisfies Record<string, Words>;

export function result(time: string, best: string, falls: number): Words {
  return {
    ko: `기록 ${time} · 최고 ${best} · 쓰러진 횟수 ${falls}`,
    en: `Time ${time} · best ${best} · knocked out ${falls}×`,
  };
}

/** What is chalked on the walls, each at a column and a row of the world. */
export const SIGNS: [number, number, Words][] = [
  [6, 12, { ko: "점프는 길게 누를수록 높습니다", en: "Hold jump to go higher" }],
  [15, 9.6, { ko: "아래 + 점프로\n발판을 내려갑니다", en: "Down + jump\ndrops through" }],
  [20, 11.3, { ko: "도깨비는\n밟으면 기절합니다", en: "Land on an imp\nto daze it" }],
  [27.8, 11.5, { ko: "흙은 팔 수 있습니다 (X)", en: "Dirt can be dug (X)" }],
  [
    37.5,
    11,
    {
      ko: "판 흙은 쌓을 수 있습니다 (C)\n공중에서는 발밑에 쌓입니다",
      en: "Build with what you dug (C)\nIn the air, it goes underfoot",
    },
  ],
  [56, 21, { ko: "아래 + 파기", en: "Down + dig" }],
  [35.5, 28.5, { ko: "버섯 위로\n뛰어 보세요", en: "Jump on\nthe mushroom" }],
  [24, 30.8, { ko: "벽을 차고 오르세요", en: "Jump from wall to wall" }],
  [3.2, 29.3, { ko: "보석을 다 모으면\n열립니다", en: "It opens for\nall the gems" }],
];
