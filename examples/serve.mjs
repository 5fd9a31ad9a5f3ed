import { fileURLToPath } from "node:url";
import { serveFolders } from "../dist/bin/static.js";

/** 예제와 패키지를 내보내고 `page`의 주소를 출력합니다. / Serves the examples and the package, and prints a page's URL. */
export async function serve(page) {
  const folder = (path) => fileURLToPath(new URL(path, import.meta.url));
  const listen = (port) => serveFolders({ "/dist/": folder("../dist"), "/": folder(".") }, port);
  const server = await listen(Number(process.env.PORT ?? 8080)).catch((error) => {
    if (error.code !== "EADDRINUSE") throw error;
    // 포트가 쓰이고 있으면 빈 포트를 씁니다 / Any free port will do
    return listen(0);
  });
  console.log(`http://localhost:${server.address().port}/${page}`);
  return server;
}
