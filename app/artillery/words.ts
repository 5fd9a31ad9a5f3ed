import type { Words } from "../shared/language.js";
import type { Demo } from "../shared/page.js";
import { REWIND_DEPTH } from "./history.js";

export const DEMO: Demo = {
  id: "artillery",
  title: { ko: "부서지는 땅", en: "Ground that breaks" },
  lead: {
    ko: "아무 곳이나 눌러 보세요. 보이는 땅이 곧 밟는 땅입니다.",
    en: "Press anywhere. The ground you see is always the ground they stand on.",
  },
  checks: [
    {
      ko: "누른 자리에 둥근 구멍이 나고, 가장자리만 그을립니다. 하늘은 그대로입니다.",
      en: "A press makes a round hole right there. Its rim is scorched, and the sky is not.",
    },
    {
      ko: "캐릭터의 발밑을 파면 떨어졌다가, 내려선 곳에서 다시 걷습니다.",
      en: "Dig under the character: it falls, lands and walks on.",
    },
    {
      ko: "칸 지도 보기를 켜면 충돌 칸이 그림과 정확히 겹칩니다.",
      en: "Show cells: the collision cells lie exactly on the art.",
    },
    {
      ko: "떠 있는 섬의 끝을 잘라 내면 그 조각만 떨어집니다. 맨 아래 암반은 부서지지 않습니다.",
      en: "Cut the tip off the island and only that piece falls. The bedrock never breaks.",
    },
    {
      ko: "드론을 땅속으로 부르면 가장 가까운 곳에서 기다립니다. 굴을 뚫어 주면 곧바로 들어갑니다.",
      en: "Send the drone underground, and it waits as near as it can. Dig a tunnel, and it flies in at once.",
    },
    {
      ko: "호수와 모래 언덕에서 호수 바닥을 뚫으면 물이 동굴로 빠져 수평을 이룹니다. 캐릭터는 물에 뜹니다.",
      en: "In Lake and dunes, dig under the lake: it drains into the cave and lies level. The character swims.",
    },
  ],
  tunes: [
    {
      ko: "폭발 크기: explode(x, y, radius)의 반지름. 6~30칸, 기본 15칸.",
      en: "Blast size: the radius in explode(x, y, radius), 6 to 30 cells, 15 by default.",
    },
    {
      ko: "걷기: speed 18, gravity 400, stepHeight 4. 4칸보다 높은 턱에서는 돌아섭니다.",
      en: "Walking: speed 18, gravity 400 and stepHeight 4. It turns at anything taller.",
    },
    {
      ko: "포탄: gravity 280, proximity 6. 캐릭터 6칸 안에 들어오면 터집니다.",
      en: "Shells: gravity 280 and proximity 6, so they burst within 6 cells of the character.",
    },
    {
      ko: "드론: new Follower(terrain, 2.5). 반지름 2.5칸인 몸이 못 지나는 굴에는 들어가지 않습니다.",
      en: "Drone: new Follower(terrain, 2.5). It enters no tunnel that is too narrow for that radius.",
    },
    {
      ko: "모래와 물: stepFlow()를 1초에 120번 부릅니다. 한 번에 한 칸씩 떨어집니다.",
      en: "Sand and water: stepFlow() 120 times a second. They fall one cell each time.",
    },
    {
      ko: "그림: 한 칸에 scale 픽셀. 배경이 투명한 PNG를 끌어다 놓으면 그 그림이 땅이 됩니다.",
      en: "Art: scale pixels a cell. Drop a PNG with a transparent sky to play on it.",
    },
  ],
};

export const WORDS = {
  stage: { ko: "탱크와 캐릭터가 서 있는, 부술 수 있는 땅", en: "Destructible ground, with a tank and a character" },
  tank: { ko: "탱크", en: "Tank" },
  character: { ko: "캐릭터", en: "Character" },
  tools: { ko: "누르면 할 일", en: "What a press does" },
  blast: { ko: "폭발", en: "Blast" },
  aim: { ko: "조준", en: "Aim" },
  dig: { ko: "파기", en: "Dig" },
  build: { ko: "쌓기", en: "Build" },
  sand: { ko: "모래", en: "Sand" },
  water: { ko: "물", en: "Water" },
  drone: { ko: "드론", en: "Drone" },
  size: { ko: "폭발 크기", en: "Blast size" },
  angle: { ko: "각도", en: "Angle" },
  power: { ko: "힘", en: "Power" },
  fire: { ko: "발사", en: "Fire" },
  automatic: { ko: "자동 포격", en: "Auto fire" },
  cells: { ko: "칸 지도 보기", en: "Show cells" },
  outlines: { ko: "윤곽선 보기", en: "Show outlines" },
  compare: { ko: "전후 비교", en: "Before / after" },
  split: { ko: "비교 경계", en: "Where the comparison splits" },
  before: { ko: "전", en: "Before" },
  after: { ko: "후", en: "After" },
  rewind: { ko: "되감기", en: "Rewind" },
  remake: { ko: "땅 다시 만들기", en: "New land" },
  lake: { ko: "호수와 모래 언덕", en: "Lake and dunes" },
  huge: { ko: "거대한 세계", en: "Huge world" },
  open: { ko: "PNG 열기", en: "Open a PNG" },
};

export const HINTS = {
  drag: {
    ko: "끌어서 옮기고, 휠이나 두 손가락으로 확대합니다.",
    en: "Drag to pan. Zoom with the wheel or two fingers.",
  },
  twoFingers: {
    ko: "오른쪽 버튼이나 두 손가락으로 옮깁니다.",
    en: "Pan with the right button or two fingers.",
  },
  drone: { ko: "가리키거나 누른 곳으로 날아갑니다.", en: "It flies to where you point or tap." },
  pour: { ko: "누르고 있는 동안 쏟아집니다.", en: "It pours for as long as you hold." },
  lake: { ko: "호수 바닥을 뚫거나 모래 언덕을 터뜨려 보세요.", en: "Dig under the lake, or blast a dune." },
  before: {
    ko: "왼쪽은 처음 모습입니다. 오른쪽을 누르세요.",
    en: "The left is how it began. Press on the right.",
  },
};

export const NOTES = {
  forgotten: {
    ko: `최근 편집 ${REWIND_DEPTH}개까지만 기억하므로 더는 되감을 수 없습니다.`,
    en: `Only the last ${REWIND_DEPTH} edits are kept, so it rewinds no further.`,
  },
  damaged: { ko: "그림이 아니거나 손상된 파일입니다.", en: "it is not a picture, or it is damaged." },
  opaque: {
    ko: "이 그림에는 투명한 곳이 없어서 전부 땅이 되었습니다. 땅의 모양은 알파로만 정해지니, 하늘을 지우고 PNG로 저장하세요.",
    en: "This picture has no transparency, so all of it is solid. Alpha alone decides: erase the sky and save it as a PNG.",
  },
  clear: {
    ko: "이 그림에는 절반 이상 불투명한 곳이 없어서 땅이 없습니다.",
    en: "No part of this picture is at least half opaque, so there is no ground.",
  },
};

export function cannotOpen(name: string, cause: Words): Words {
  return { ko: `${name} 파일을 열 수 없습니다: ${cause.ko}`, en: `Cannot open ${name}: ${cause.en}` };
}

export function tooLarge({ width, height }: { width: number; height: number }, error: Error): Words {
  return { ko: `${width} × ${height} 그림은 땅으로 만들기에 너무 큽니다.`, en: error.message };
}
