// Starts each part that the page has data for.

function startPage() {
  /** @type {[string, Sheet][]} */
  const sheets = ["verdicts", "changes", "measurements"].map((id) => [id, readData(id)]);
  const present = new Map(sheets.filter(([, sheet]) => sheet?.rows.length));
  const [overview, tails, measurements] = [
    readData("overview"),
    readData("tails"),
    present.get("measurements"),
  ];
  learnVocabulary();
  present.forEach(learnVerdicts);

  startAddress();
  startPrinting();
  startFilterBar();
  startWrittenLists();
  if (overview) startOverview(overview);
  if (measurements) startFigures(measurements);
  if (tails) startTails(tails);
  if (commitData) startSeriesList();
  present.forEach((sheet, id) => startTable(id, sheet));
  if (commitData) new SeriesDialog().start();
}

startPage();
