import type { Words } from "../shared/language.js";
import type { Demo } from "../shared/page.js";

export const DEMO: Demo = {
  id: "dungeon",
  title: { ko: "던전: 칠한 벽이 곧 부딪히는 벽", en: "Dungeon: the wall that was painted is the wall you hit" },
  lead: {
    ko: "방향키·WASD·스틱으로 걷고 Space로 공격합니다. 바닥을 누르면 그곳까지 걸어갑니다.",
    en: "Walk with the arrows, WASD or a stick, or tap the floor. Space attacks.",
  },
  checks: [
    {
      ko: "격자를 켜고 비스듬한 벽을 밀어 보세요. 이음매에 걸리지 않고 미끄러집니다.",
      en: "Show the grid and push along a slanted wall. You slide, and catch on no seam.",
    },
    {
      ko: "슬라임은 좁은 문을 지나오지만 오우거는 못 지나옵니다. 레버를 밟아 큰 문을 열면 곧바로 길을 바꿉니다.",
      en: "Slimes come through the narrow door, and the ogre cannot. Step on the lever: it takes the gate at once.",
    },
    {
      ko: "경로를 켜고 진흙 건너편에 서 보세요. 진흙에서는 네 배 느려지므로 몬스터는 돌아서 옵니다.",
      en: "Show the paths and stand beyond some mud. It is four times slower, so monsters go round it.",
    },
    {
      ko: "기둥 옆을 지나 보세요. 벽이 횃불 빛을 가리고, 지나온 곳은 안개 속에 흐리게 남습니다.",
      en: "Walk past a pillar. Walls cut the torchlight, and where you have been stays dim in the fog.",
    },
    {
      ko: "벽을 끄면 같은 입력으로 그림 속 벽을 지나갑니다.",
      en: "Turn walls off, and the same input walks through the picture.",
    },
    {
      ko: "불러오기 실패를 일으켜 보세요. 원인과 다시 시도 버튼만 나오고, 게임은 시작되지 않습니다.",
      en: "Provoke a failed load. You get its cause and a retry button, and never a game.",
    },
  ],
  tunes: [
    {
      ko: "반딧불이 수: 흐름장 하나를 따라 한 번의 호출로 움직입니다.",
      en: "Fireflies: all follow one flow field, in one call.",
    },
    {
      ko: "내 레벨: ttang serve 폴더를 실행하고 /dungeon?level=/files/이름.level.json을 여세요. 저장하면 바로 반영됩니다.",
      en: "Your own level: run ttang serve FOLDER and open /dungeon?level=/files/NAME.level.json. Saves show at once.",
    },
    {
      ko: "몸 크기: 주소에 radius=20처럼 월드 단위로 적습니다.",
      en: "The player's size: add radius=20 to the address, in world units.",
    },
  ],
};

export const WORDS = {
  loading: { ko: "불러오는 중…", en: "Loading…" },
  retry: { ko: "다시 시도", en: "Retry" },
  defeated: { ko: "쓰러졌습니다", en: "You were defeated" },
  restart: { ko: "다시 시작", en: "Restart" },
  attack: { ko: "공격", en: "Attack" },
  grid: { ko: "격자", en: "Grid" },
  walls: { ko: "벽 충돌", en: "Walls" },
  paths: { ko: "경로", en: "Paths" },
  flow: { ko: "흐름장", en: "Flow field" },
  torch: { ko: "횃불", en: "Torch" },
  fog: { ko: "안개", en: "Fog" },
  crowd: { ko: "반딧불이", en: "Fireflies" },
  lever: { ko: "레버 당기기", en: "Pull the lever" },
  fail: { ko: "불러오기 실패", en: "Fail a load" },
  choose: { ko: "고르기…", en: "Choose…" },
  notUpdated: {
    ko: "저장된 내용을 반영하지 못해 이전 레벨로 계속합니다.",
    en: "The save was not picked up, so the last good level plays on.",
  },
  canvas: { ko: "던전 게임 화면", en: "The dungeon" },
} satisfies Record<string, Words>;

export const health = (left: number, full: number): Words => ({
  ko: `체력 ${left}/${full}`,
  en: `Health ${left} of ${full}`,
});

export const noPicture = (src: string): Words => ({
  ko: `그림 ${src}을(를) 불러오지 못해 격자만 그립니다.`,
  en: `The picture ${src} did not load, so the grid is drawn without it.`,
});
