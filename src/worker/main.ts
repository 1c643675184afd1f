import { platform } from '#platform/worker';
import { Jobs } from './jobs.ts';
import { serveJobs } from './serve.ts';

serveJobs(platform, (host) => new Jobs(host));
