// The chart of the points. Chart.js draws the axes. The points are drawn here, since it would keep
// an object for each and draw all again at each move of the pointer. The rings around the chosen
// points are elements above the canvas, so choosing draws nothing.

/**
 * A point at its place, in the canvas's pixels.
 * @typedef {{point: Point, standing: Standing, x: number, y: number}} Spot
 */

const FRONT_RADIUS_PIXELS = 4.5;
const SPOT_RADIUS_PIXELS = 3;
/** Among more points than this, those off the front shrink to specks, so that gaps still show. */
const CROWD_POINTS = 1500;
const SPECK_PIXELS = 2;
/** Below 1, so that a pile of points is darker than one. */
const BEATEN_OPACITY = 0.55;

/**
 * @param {Point} point
 * @param {Scene} scene
 */
function isDrawable(point, {across, up}) {
  return across.name in point.figures && up.name in point.figures;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Spot} spot
 */
function drawSymbol(context, {standing, x, y}) {
  const radius = standing === "front" ? FRONT_RADIUS_PIXELS : SPOT_RADIUS_PIXELS;
  context.beginPath();
  if (standing === "constraint") {
    for (const slope of [1, -1]) {
      context.moveTo(x - radius, y - slope * radius);
      context.lineTo(x + radius, y + slope * radius);
    }
  } else {
    context.arc(x, y, radius, 0, 2 * Math.PI);
  }
  if (standing === "front" || standing === "beaten") {
    context.fill();
  } else {
    context.stroke();
  }
}

/**
 * A square on whole pixels, which a canvas draws far sooner than any other shape.
 * @param {CanvasRenderingContext2D} context
 * @param {Spot} spot
 */
function drawSpeck(context, {x, y}) {
  const half = SPECK_PIXELS / 2;
  context.fillRect(Math.round(x - half), Math.round(y - half), SPECK_PIXELS, SPECK_PIXELS);
}

class Scatter {
  constructor() {
    /** @type {Scene | undefined} */
    this.scene = undefined;
    /**
     * Those inside the axes.
     * @type {Spot[]}
     */
    this.spots = [];
    /** @type {Point | undefined} */
    this.chosen = undefined;
    /** @type {Point | undefined} */
    this.second = undefined;
    this.chart = new Chart(byId("scatter"), {
      type: "scatter",
      options: {events: [], plugins: {legend: false, tooltip: false}},
      plugins: [{id: "points", afterDraw: () => this.draw()}],
    });
  }

  /**
   * @param {Scene} scene
   * @param {View} view
   */
  show(scene, {isLogarithmic, zoom}) {
    this.scene = scene;
    const points = scene.points.filter((point) => isDrawable(point, scene));
    /** @param {Metric} metric */
    const values = (metric) => points.map(({figures}) => inShownUnit(metric, figures[metric.name]));
    const {across, up} = scene;
    this.chart.options.scales = {
      x: scatterAxis(across, values(across), isLogarithmic, zoom && [zoom.left, zoom.right]),
      y: scatterAxis(up, values(up), isLogarithmic, zoom && [zoom.bottom, zoom.top]),
    };
    byId("plot-empty").hidden = points.length > 0;
    this.chart.update();
  }

  /**
   * @param {Point | undefined} chosen
   * @param {Point | undefined} second
   */
  ring(chosen, second) {
    this.chosen = chosen;
    this.second = second;
    this.placeRings();
  }

  /** @param {Point | undefined} point */
  spotOf(point) {
    return this.spots.find((spot) => spot.point === point);
  }

  /** @private */
  placeRings() {
    const ringed = {"chosen-ring": this.chosen, "second-ring": this.second};
    for (const [id, point] of Object.entries(ringed)) {
      const spot = this.spotOf(point);
      byId(id).hidden = !spot;
      if (spot) Object.assign(byId(id).style, {left: `${spot.x}px`, top: `${spot.y}px`});
    }
  }

  /** @private */
  draw() {
    const {scene} = this;
    if (!scene) return;
    const {ctx: context, chartArea: area, scales} = this.chart;
    const {across, up} = scene;
    const drawable = scene.points.filter((point) => isDrawable(point, scene));
    const spots = drawable.map((point) => {
      const x = scales.x.getPixelForValue(inShownUnit(across, point.figures[across.name]));
      const y = scales.y.getPixelForValue(inShownUnit(up, point.figures[up.name]));
      return {point, standing: standingOf(point, scene.front), x, y};
    });
    this.spots = spots.filter(({x, y}) => {
      return x >= area.left && x <= area.right && y >= area.top && y <= area.bottom;
    });
    this.placeRings();
    if (spots.length === 0) return;
    context.save();
    context.beginPath();
    context.rect(area.left, area.top, area.width, area.height);
    context.clip();
    if (scene.frontMetrics.every((metric) => metric === across || metric === up)) {
      this.drawStaircase(spots.filter((spot) => spot.standing === "front"), across);
    }
    for (const standing of [...STANDING_ORDER].reverse()) this.drawSpots(standing);
    for (const constraint of constraintsIn(scene.scope)) this.drawLimits(constraint, scene);
    context.restore();
  }

  /**
   * @private
   * @param {Standing} standing
   */
  drawSpots(standing) {
    const context = this.chart.ctx;
    context.fillStyle = themeColor(STANDINGS[standing].color);
    context.strokeStyle = context.fillStyle;
    context.globalAlpha = standing === "beaten" ? BEATEN_OPACITY : 1;
    const isCrowded = standing !== "front" && this.spots.length > CROWD_POINTS;
    const draw = isCrowded ? drawSpeck : drawSymbol;
    for (const spot of this.spots) {
      if (spot.standing === standing) draw(context, spot);
    }
  }

  /**
   * Joins the front by steps, which show the best that each budget across can buy.
   * @private
   * @param {Spot[]} front
   * @param {Metric} across
   */
  drawStaircase(front, across) {
    const context = this.chart.ctx;
    front.sort((a, b) => across.more_is_better ? b.x - a.x : a.x - b.x);
    context.beginPath();
    for (const [index, {x, y}] of front.entries()) {
      if (index > 0) context.lineTo(x, front[index - 1].y);
      context.lineTo(x, y);
    }
    context.strokeStyle = themeColor("accent");
    context.lineWidth = 1;
    context.stroke();
  }

  /**
   * Draws a dashed line at each limit of a constraint on one of the axes.
   * @private
   * @param {Constraint} constraint
   * @param {Scene} scene
   */
  drawLimits({metric, min, max, model}, {scope, across, up}) {
    if (model !== null && model !== scope) return;  // It does not bound the mean of all models.
    const {ctx: context, chartArea: area, scales} = this.chart;
    context.beginPath();
    for (const limit of [min, max]) {
      if (limit === null) continue;
      if (metric === across.name) {
        const x = scales.x.getPixelForValue(inShownUnit(across, limit));
        context.moveTo(x, area.top);
        context.lineTo(x, area.bottom);
      }
      if (metric === up.name) {
        const y = scales.y.getPixelForValue(inShownUnit(up, limit));
        context.moveTo(area.left, y);
        context.lineTo(area.right, y);
      }
    }
    context.strokeStyle = themeColor("warning");
    context.setLineDash([6, 4]);
    context.stroke();
  }
}
