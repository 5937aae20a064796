// Turns the pointer, the wheel, the keys and the buttons into changes of the view and the choice.

const ZOOM_STEP = 2;
/** As a share of the view. */
const PAN_STEP = 0.25;
/** Turning the wheel so far doubles or halves the view. A notch is about 100. */
const WHEEL_PIXELS_TO_DOUBLE = 170;
/** A pointer that moves no further than this while pressed has clicked. */
const CLICK_SLACK_PIXELS = 4;

/**
 * The share of the way across the lanes at which a place in the window lies.
 * @param {number} clientX
 */
function shareAcross(clientX) {
  const {left, width} = byId("time-axis").getBoundingClientRect();
  return (clientX - left) / width;
}

/**
 * The cycles of the pixel at some share of the way across.
 * @param {number} share
 * @return {[number, number]}
 */
function pixelStretch(share) {
  const pixel = 1 / byId("time-axis").clientWidth;
  const left = clamp(share, 0, 1 - pixel);
  return [view.cycleAt(left), view.cycleAt(left + pixel)];
}

/**
 * @param {number} fromX
 * @param {number} toX
 */
function showDraggedStretch(fromX, toX) {
  const band = byId("dragged");
  band.hidden = false;
  band.style.left = `${Math.min(fromX, toX) - byId("timeline").getBoundingClientRect().left}px`;
  band.style.width = `${Math.abs(toX - fromX)}px`;
}

/**
 * @param {number} fromX
 * @param {number} toX
 */
function zoomToDraggedStretch(fromX, toX) {
  const cycles = [fromX, toX].map((x) => view.cycleAt(clamp(shareAcross(x), 0, 1)));
  view.show(Math.min(...cycles), Math.max(...cycles));
}

/**
 * Follows a pointer from its press until its release.
 * @param {HTMLElement} element
 * @param {PointerEvent} press
 * @param {boolean} pans Otherwise a drag zooms to the stretch that it crosses.
 * @param {() => void} onClick
 */
function followDrag(element, press, pans, onClick) {
  if (press.button !== 0) return;
  const listening = new AbortController();
  const options = {signal: listening.signal};
  let lastX = press.clientX;
  let hasMoved = false;
  element.setPointerCapture(press.pointerId);
  element.addEventListener("pointermove", ({clientX}) => {
    hasMoved ||= Math.abs(clientX - press.clientX) > CLICK_SLACK_PIXELS;
    if (!hasMoved) return;
    if (pans) {
      view.pan(shareAcross(lastX) - shareAcross(clientX));
    } else {
      showDraggedStretch(press.clientX, clientX);
    }
    lastX = clientX;
  }, options);
  const stop = () => {
    listening.abort();
    byId("dragged").hidden = true;
  };
  element.addEventListener("pointercancel", stop, options);
  element.addEventListener("pointerup", ({clientX}) => {
    stop();
    if (!hasMoved) {
      onClick();
    } else if (!pans) {
      zoomToDraggedStretch(press.clientX, clientX);
    }
  }, options);
}

/** @param {WheelEvent} event Left to scroll the page unless it is sideways or has Ctrl. */
function turnWheel(event) {
  const isSideways = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
  if (event.ctrlKey || event.metaKey) {
    const around = view.cycleAt(clamp(shareAcross(event.clientX), 0, 1));
    view.zoom(2 ** (event.deltaY / WHEEL_PIXELS_TO_DOUBLE), around);
  } else if (isSideways) {
    view.pan((event.deltaX || event.deltaY) / byId("time-axis").clientWidth);
  } else {
    return;
  }
  event.preventDefault();
  hideExplanation();
}

/**
 * Keeps the chosen bar in its place if it is in view.
 * @param {number} factor
 */
function zoomByStep(factor) {
  const {bar} = choice;
  const cycle = bar === undefined ? -1 : (bars.start[bar] + endOf(bar)) / 2;
  view.zoom(factor, view.start <= cycle && cycle <= view.end ? cycle : undefined);
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {1 | -1} direction
 */
function focusNextLane(canvas, direction) {
  const canvases = shownLanes().map((shown) => shown.canvas);
  canvases[canvases.indexOf(canvas) + direction]?.focus();
}

/**
 * Steps along a lane from the chosen bar, or starts with the lane's first bar in view.
 * @param {Lane} lane
 * @param {1 | -1} direction
 */
function stepAlong({rows = []}, direction) {
  if (choice.bar !== undefined && rows.includes(bars.row[choice.bar])) {
    goToNeighbour(direction);
    return;
  }
  const [first] = listBars(rows, view.start, view.end);
  if (first !== undefined) goToBar(commandOf(first));
}

/**
 * @param {ShownLane} shown
 * @param {number} share Of the way across.
 */
function describeLaneAt({lane, canvas}, share) {
  const {left, width, top, bottom} = canvas.getBoundingClientRect();
  showExplanation(lane.describe(...pixelStretch(share)), {left: left + share * width, top, bottom});
}

/**
 * @param {ShownLane} shown
 * @param {KeyboardEvent} event
 */
function pressKeyOnLane(shown, event) {
  const {lane, canvas} = shown;
  /** @type {Record<string, () => void>} */
  const actions = {
    "arrowleft": () => view.pan(-PAN_STEP),
    "arrowright": () => view.pan(PAN_STEP),
    "arrowup": () => focusNextLane(canvas, -1),
    "arrowdown": () => focusNextLane(canvas, 1),
    "+": () => zoomByStep(1 / ZOOM_STEP),
    "=": () => zoomByStep(1 / ZOOM_STEP),
    "-": () => zoomByStep(ZOOM_STEP),
    "0": () => view.showWholeRun(),
    "n": () => stepAlong(lane, 1),
    "p": () => stepAlong(lane, -1),
    "enter": () => lane.choose ? lane.choose(...pixelStretch(0.5)) : describeLaneAt(shown, 0.5),
    "escape": clearChoice,
  };
  const action = actions[event.key.toLowerCase()];
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  hideExplanation();
  action();
}

/** @param {ShownLane} shown */
function listenToLane(shown) {
  const {lane, canvas} = shown;
  canvas.onpointerdown = (press) => {
    const pans = !view.isWholeRun && !press.shiftKey;
    hideExplanation();
    followDrag(
        canvas, press, pans, () => lane.choose?.(...pixelStretch(shareAcross(press.clientX))));
  };
  canvas.onpointermove = (event) => {
    if (event.buttons === 0) describeLaneAt(shown, shareAcross(event.clientX));
  };
  canvas.onpointerleave = hideExplanation;
  canvas.onkeydown = (event) => pressKeyOnLane(shown, event);
  canvas.onfocus = () => {
    for (const other of shownLanes()) other.canvas.tabIndex = other.canvas === canvas ? 0 : -1;
  };
}

function listenToTimeline() {
  /** @type {HTMLElement} */
  const strip = byId("time-axis");
  strip.onpointerdown = (press) => followDrag(strip, press, false, () => {});
  byId("timeline").addEventListener("wheel", turnWheel, {passive: false});
  byId("zoom-in").onclick = () => zoomByStep(1 / ZOOM_STEP);
  byId("zoom-out").onclick = () => zoomByStep(ZOOM_STEP);
  byId("pan-left").onclick = () => view.pan(-PAN_STEP);
  byId("pan-right").onclick = () => view.pan(PAN_STEP);
  byId("zoom-reset").onclick = () => view.showWholeRun();
}
