// node scripts/screenshot.mjs /artillery [SECONDS]: saves the page at PC size in English and at phone size in Korean.
import { PC, PHONE, startBrowser } from "../tests/support/browser.mjs";

const [path = "/", seconds = "1.5"] = process.argv.slice(2);
const site = await startBrowser();
for (const [name, device] of Object.entries({ pc: PC, phone: { ...PHONE, locale: "ko-KR" } })) {
  const page = await site.open(path, device);
  await page.waitForTimeout(seconds * 1000);
  const file = `screenshots/${path.match(/\w+/)?.[0] ?? "home"}-${name}.png`;
  await page.screenshot({ path: file });
  console.log(file, ...page.errors);
  await page.close();
}
await site.close();
