// Notes when the user acts, and when the cards, the charts and the whole run have followed.
() => {
  window.marks = {};
  for (const type of ["change", "click", "keydown"]) {
    document.addEventListener(type, () => (marks.start ??= performance.now()), { capture: true, once: true });
  }
  const card = () => document.querySelector("[data-testid=stMetricValue]")?.textContent;
  const charts = () =>
    [...document.querySelectorAll(".js-plotly-plot")].slice(0, 3).map((chart) => {
      const trace = chart._fullData?.[0];
      return trace && JSON.stringify([trace.x?.[0], trace.y?.[0], trace.z?.[40]?.[40]]);
    });
  const [oldCard, oldCharts] = [card(), charts()];
  const app = document.querySelector("[data-testid=stApp]");
  // A short run can start and end between two looks of the timer.
  window.observer?.disconnect();
  window.observer = new MutationObserver(() => (marks.busy = true));
  observer.observe(app, { attributeFilter: ["data-test-script-state"] });
  clearInterval(window.watcher);
  window.watcher = setInterval(() => {
    const [now, drawn] = [performance.now(), charts()];
    if (card() && card() !== oldCard) marks.card ??= now;
    if (marks.card && drawn.length === 3 && drawn.every((chart, i) => chart && chart !== oldCharts[i])) marks.drawn ??= now;
    if (app.dataset.testScriptState !== "notRunning") marks.busy = true;
    else if (marks.busy) Object.assign(marks, { busy: false, done: now });
  }, 4);
}
