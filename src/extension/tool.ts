import { platform } from '#platform/host';
import {
  FileType,
  LanguageModelTextPart,
  LanguageModelToolResult,
  MarkdownString,
  Uri,
  workspace,
  type CancellationToken,
  type LanguageModelTool,
  type LanguageModelToolInvocationOptions,
  type LanguageModelToolInvocationPrepareOptions,
  type PreparedToolInvocation,
} from 'vscode';
import { describeValue } from '../common/messages.ts';
import { Refusal, refuseOption } from '../common/refusal.ts';
import { escapeMarkdown } from '../presentation/page.ts';
import { refuseSource, statFile } from './input.ts';
import type { Services } from './services.ts';
import { getRelativePath } from './uris.ts';

export const TOOL_NAME = 'minrisk_analyze';

/** VS Code does not check the input against the declared schema. The worker validates all but the paths. */
type ToolInput = Record<string, unknown>;

/** Lets the editor's chat compute statistics of a workspace file. It changes nothing. */
export class AnalysisTool implements LanguageModelTool<ToolInput> {
  private readonly services: Services;

  constructor(services: Services) {
    this.services = services;
  }

  prepareInvocation({ input }: LanguageModelToolInvocationPrepareOptions<ToolInput>): PreparedToolInvocation {
    return { invocationMessage: new MarkdownString(`Analyzing ${escapeMarkdown(String(input.path))}`) };
  }

  async invoke(
    { input }: LanguageModelToolInvocationOptions<ToolInput>,
    token: CancellationToken,
  ): Promise<LanguageModelToolResult> {
    const { toolWorker, inputs } = this.services;
    const { path, candidatePath, ...request } = input;
    const files = [await resolveWorkspaceFile('path', path)];
    if (candidatePath !== undefined) files.push(await resolveWorkspaceFile('candidatePath', candidatePath));

    const controller = new AbortController();
    const listener = token.onCancellationRequested(() => controller.abort());
    if (token.isCancellationRequested) controller.abort();
    try {
      // Each invocation has its own key, since a model may ask several questions at once.
      const json = await toolWorker.run({ key: controller, signal: controller.signal }, async (session) => {
        const resolved = await Promise.all(files.map((file) => inputs.resolve({ uri: file.toString() }, session)));
        return session.jobs.runTool(
          resolved.map(({ input }) => input),
          request,
        );
      });
      return new LanguageModelToolResult([new LanguageModelTextPart(json)]);
    } finally {
      listener.dispose();
      toolWorker.releaseMemory();
    }
  }
}

/** Refuses a file outside the workspace. A path that is outside by its text alone is never accessed. */
async function resolveWorkspaceFile(option: string, path: unknown): Promise<Uri> {
  if (typeof path !== 'string' || path === '')
    refuseOption(`\`${option}\` must be the path of a file in the workspace; got ${describeValue(path)}.`);
  const roots = (workspace.workspaceFolders ?? []).map(({ uri }) => uri);
  const candidates = roots.flatMap((root) => {
    const uri = parseToolPath(path, root);
    return getRelativePath(uri, root) === undefined ? [] : [{ uri, root }];
  });
  for (const { uri, root } of candidates) {
    if (!(await statFile(uri))) continue;
    if (await isInsideAfterLinks(uri, root, roots)) return uri;
    throw new Refusal(
      'call',
      'outside-workspace',
      `\`${option}\` is a symbolic link that may lead outside the workspace: ${path}`,
    );
  }
  if (candidates.length > 0) refuseSource(`\`${option}\` does not exist in the workspace: ${path}`);
  throw new Refusal('call', 'outside-workspace', `\`${option}\` is outside the workspace: ${path}`);
}

async function isInsideAfterLinks(uri: Uri, root: Uri, roots: readonly Uri[]): Promise<boolean> {
  const { disk } = platform;
  if (disk && uri.scheme === 'file') {
    const getRealUri = async ({ fsPath }: Uri): Promise<Uri> => Uri.file(await disk.getRealPath(fsPath));
    const [realUri, ...realRoots] = await Promise.all(
      [uri, ...roots.filter(({ scheme }) => scheme === 'file')].map(getRealUri),
    );
    return realRoots.some((realRoot) => getRelativePath(realUri, realRoot) !== undefined);
  }
  // workspace.fs cannot read a link's target, so any link is refused.
  for (let entry = uri; getRelativePath(entry, root); entry = Uri.joinPath(entry, '..'))
    if ((await workspace.fs.stat(entry)).type & FileType.SymbolicLink) return false;
  return true;
}

/** A URI, an absolute POSIX, drive-letter or UNC path, or a path relative to `root`. Dot segments are resolved. */
export function parseToolPath(path: string, root: Uri): Uri {
  const slashed = path.replaceAll('\\', '/');
  if (/^[a-z][a-z\d+.-]+:\//i.test(path)) {
    const uri = Uri.parse(path);
    return Uri.joinPath(uri.with({ path: '/' }), uri.path.replaceAll('\\', '/'));
  }
  if (!/^(\/|[a-z]:\/)/i.test(slashed)) return Uri.joinPath(root, slashed);
  const file = Uri.file(slashed);
  const base = root.scheme === 'file' || file.authority ? file : root;
  return Uri.joinPath(base.with({ path: '/' }), file.path);
}
