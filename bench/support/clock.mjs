/** The milliseconds that `work` takes. With TTANG_CPU=1 it is the thread's processor time, for a busy machine. */
export function time(work) {
  const now = () => {
    if (!process.env.TTANG_CPU) return performance.now();
    const { user, system } = (process.threadCpuUsage ?? process.cpuUsage)();
    return (user + system) / 1000;
  };
  const start = now();
  work();
  return now() - start;
}
