// Preloaded into a measured process, which then reports its resource usage on file descriptor 3.
import { existsSync, readFileSync, writeSync } from 'node:fs';

process.on('exit', () => {
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
  // On Linux, maxRSS starts at the size of the parent process.
  const status = existsSync('/proc/self/status') ? readFileSync('/proc/self/status', 'utf8') : '';
  const peakKibibytes = Number(/VmHWM:\s*(\d+)/.exec(status)?.[1] ?? maxRSS);
  writeSync(
    3,
    JSON.stringify({ cpuMs: (userCPUTime + systemCPUTime) / 1000, megabytes: (peakKibibytes * 1024) / 1e6 }),
  );
});
