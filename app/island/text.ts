import type { Demo } from "../shared/page.js";

export const DEMO: Demo = {
  id: "island",
  title: { ko: "섬: 청크 캐시로 그리는 타일 맵", en: "Island: a tile map from a chunk cache" },
  lead: {
    ko: "타일을 청크에 한 번 구워 두고 프레임마다 복사만 합니다. 끌어서 둘러보고, 눌러서 걸어 보세요.",
    en: "Tiles are baked into chunks once, and each frame only copies them. Drag to look round, and tap to walk.",
  },
  checks: [
    {
      ko: "카메라가 움직이면 새로 보이는 청크만 하얗게 번쩍입니다.",
      en: "As the camera moves, only chunks that come into view flash white.",
    },
    {
      ko: "캐시 크기를 줄이면 빨갛게 버려지는 청크가 늘고, 갔던 곳으로 돌아오면 다시 굽습니다.",
      en: "With a smaller cache more chunks are evicted in red, and a place that you return to is baked again.",
    },
    {
      ko: "잠시 멈추면 둘레의 청크를 미리 굽습니다. 그쪽으로 움직여도 새로 굽지 않습니다.",
      en: "While the camera rests, the ring round it is prefetched. Moving into it bakes nothing.",
    },
    {
      ko: "아무리 확대하거나 축소해도 청크 사이에 틈이 보이지 않습니다.",
      en: "No seam shows between chunks, at any zoom.",
    },
    {
      ko: "만 건너편을 누르면 캐릭터가 물가를 따라 돌아가고, 나무 뒤를 지날 때는 잎에 가려집니다.",
      en: "Tap across a bay: the character goes round by the shore, and is hidden by the trees that it passes behind.",
    },
  ],
  tunes: [
    {
      ko: "캐시 크기: 32개면 화면과 그 둘레가 다 들어갑니다. 보이는 청크는 버리지 않습니다.",
      en: "Cache size: 32 chunks hold the view and its ring. Visible chunks are never evicted.",
    },
    {
      ko: "캐시 사용: 끄면 프레임마다 전부 다시 그립니다. 프레임 시간 그래프를 비교해 보세요.",
      en: "Cache: switched off, every frame is painted afresh. Compare the frame-time plot.",
    },
    {
      ko: "섬 크기: 1024×1024에서도 프레임 시간은 그대로입니다.",
      en: "Island size: a frame costs the same at 1024×1024.",
    },
    {
      ko: "카메라: 드래그와 방향키로 옮기고, 휠과 핀치로 확대합니다.",
      en: "Camera: drag or use the arrow keys, and zoom with the wheel or a pinch.",
    },
    {
      ko: "붓: 타일을 바꾸면 그 타일이 걸친 부분만 다시 굽습니다.",
      en: "Brush: a changed tile repaints only what it overlaps.",
    },
  ],
};

export const WORDS = {
  view: { ko: "섬 화면", en: "The island" },
  overview: { ko: "전체 지도와 청크", en: "Overview and chunks" },
  visible: { ko: "보임", en: "visible" },
  cached: { ko: "캐시됨", en: "cached" },
  prefetched: { ko: "미리 구움", en: "prefetched" },
  baked: { ko: "구움", en: "baked" },
  evicted: { ko: "버림", en: "evicted" },
  bytes: { ko: "메모리", en: "memory" },
  oldest: { ko: "오래된 청크", en: "oldest" },
  newest: { ko: "최근 청크", en: "newest" },
  frameTime: { ko: "프레임 시간", en: "Frame time" },
  size: { ko: "섬 크기", en: "Island size" },
  cacheSize: { ko: "캐시 크기", en: "Cache size" },
  cache: { ko: "캐시 사용", en: "Cache" },
  tour: { ko: "자동 이동", en: "Tour" },
  brush: { ko: "붓", en: "Brush" },
  off: { ko: "끔", en: "Off" },
  sea: { ko: "물", en: "Water" },
  sand: { ko: "모래", en: "Sand" },
  grass: { ko: "풀밭", en: "Grass" },
  forest: { ko: "숲", en: "Forest" },
  stamp: { ko: "처음 누른 타일 복사", en: "Copy the first tile pressed" },
  erase: { ko: "지우개", en: "Eraser" },
  open: { ko: "Tiled·LDtk 폴더 열기", en: "Open a Tiled or LDtk folder" },
  map: { ko: "맵", en: "Map" },
  level: { ko: "레벨", en: "Level" },
  noMap: {
    ko: "이 폴더에는 Tiled 맵이나 LDtk 프로젝트가 없습니다.",
    en: "That folder has no Tiled map or LDtk project.",
  },
  unreadable: { ko: "맵을 열 수 없습니다.", en: "The map cannot be opened." },
  choose: { ko: "고르기…", en: "Choose…" },
  suspect: { ko: "맵이 잘못 보일 수 있습니다:", en: "The map may look wrong:" },
  leftOut: { ko: "지원하지 않아 빠진 것:", en: "Left out, as it is not supported:" },
};
