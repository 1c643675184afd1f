import { Workbench } from '../support/workbench.ts';

describe('the workbench', () => {
  let code: Workbench;

  before(async () => {
    code = await Workbench.start({ files: { 'reports/2024/quarterly-revenue.csv': 'revenue\n3\n5\n' } });
  });
  after(() => code?.close());

  // A partial name in an unopened subdirectory can only be matched by the file search, which runs ripgrep.
  it('finds a file in Quick Open by a part of its name', async () => {
    await code.page.keyboard.press('F1');
    await code.page.locator('.quick-input-box input').fill('quarterly');
    await code.selectQuickPickItem('quarterly-revenue.csv');
    await code.page.locator('.monaco-editor[data-uri$="/reports/2024/quarterly-revenue.csv"]').waitFor();
  });
});
