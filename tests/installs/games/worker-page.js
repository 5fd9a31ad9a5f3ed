const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
worker.onmessage = ({ data }) => {
  document.title = data;
};
// In the worker, a relative URL would start from its own script.
worker.postMessage(new URL("maps/keep.tmx", document.baseURI).href);
