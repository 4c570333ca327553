// For notebooks.py: click each control of a widget in turn, and return [label, milliseconds] pairs.
async (widget, [rounds, notTimed]) => {
  const CONTROLS = ".widget-button, .widget-toggle-button:not(.mod-active), input[type=checkbox]";
  const kernel = jupyterapp.shell.currentWidget.sessionContext.session.kernel;
  const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));

  function labelOf(control) {
    const label = (control.closest("label") ?? control).textContent.trim();
    return label.includes(" + ") ? "a pair" : label; // the game's buttons count as one
  }

  function isTimed(control) {
    // A widget that "Show me" opens is timed where the lesson shows it.
    const isOwn = control.closest(".minbpe-live") == widget;
    const isUsable = control.checkVisibility() && !control.disabled;
    return isOwn && isUsable && !notTimed.includes(labelOf(control));
  }

  function kernelIsIdle() {
    return new Promise((done) =>
      kernel.iopubMessage.connect(function listen(_, message) {
        if (message.content.execution_state != "idle") return;
        kernel.iopubMessage.disconnect(listen);
        done();
      }),
    );
  }

  // From the click to the end of the frame that shows its last change, or null if it makes none.
  async function time(control) {
    control.scrollIntoView({ block: "nearest" });
    await frame();
    let shown = null;
    const observer = new MutationObserver(() => (shown = frame().then(() => performance.now())));
    observer.observe(widget, { childList: true, subtree: true });
    const idle = kernelIsIdle();
    const start = performance.now();
    control.click();
    await idle;
    let last;
    do {
      last = shown;
      await frame();
    } while (shown != last);
    observer.disconnect();
    return shown && (await shown) - start;
  }

  widget.scrollIntoView();
  await new Promise((done) => setTimeout(done, 200)); // a cell is first drawn when it comes into view
  const times = [];
  const clicks = new Map();
  const count = (control) => clicks.get(labelOf(control)) ?? 0;
  for (;;) {
    const controls = [...widget.querySelectorAll(CONTROLS)].filter(isTimed);
    const [control] = controls.sort((a, b) => count(a) - count(b));
    if (!control || count(control) == rounds) return times;
    const label = labelOf(control);
    clicks.set(label, count(control) + 1);
    const milliseconds = await time(control);
    if (milliseconds) times.push([label, milliseconds]);
  }
}
