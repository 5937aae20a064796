// Shows the chosen design's config and commands, and copies them.

/**
 * @param {Point} point
 * @param {Scope} scope
 */
function showReproduction(point, scope) {
  byId("reproduce-title").textContent = `Run ${designName(point)} again`;
  byId("config").textContent = configText(point.design);
  byId("copied").textContent = "";
  byId("command").replaceChildren();
  for (const model of modelsIn(scope)) {
    const line = add(byId("command"), "div");
    // A long command wraps between its pieces, and only if it must inside one.
    for (const piece of commandPieces(point.design, sweep.models[model])) {
      if (line.hasChildNodes()) line.append(" ");
      add(line, "span", piece);
    }
  }
}

/**
 * Where a browser keeps the clipboard from a page, the text stays selected for the reader to copy.
 * @param {HTMLElement} element
 */
function copyTextOf(element) {
  getSelection()?.selectAllChildren(element);
  // Unlike navigator.clipboard, this also works over plain HTTP and in a notebook's frame.
  const isCopied = document.execCommand("copy");
  byId("copied").textContent = isCopied ? "Copied." : "Selected; press Ctrl+C to copy it.";
}

function startReproduction() {
  byId("copy-config").onclick = () => copyTextOf(byId("config"));
  byId("copy-command").onclick = () => copyTextOf(byId("command"));
}
