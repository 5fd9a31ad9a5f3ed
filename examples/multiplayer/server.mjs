// `node server.mjs`를 실행하고, 출력된 주소를 창 두 개에서 여세요 / Run it, and open the URL in two windows
import { serve } from "../serve.mjs";
import { hostGame } from "./game.mjs";

hostGame(await serve("multiplayer/"));
