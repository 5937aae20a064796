// Joins the parts of the page. Each change of the view redraws only the parts that depend on what
// changed, so choosing a design costs the same among ten thousand as among ten.

class SweepReport {
  constructor() {
    this.history = new ViewHistory((view) => this.show(view));
    /** @type {ChangeView} */
    this.changeView = (changes) => this.history.change(changes);
    /** @param {Point} point */
    this.choose = (point) => this.changeView({chosen: point.index});
    /**
     * The view that is on the screen.
     * @type {View | undefined}
     */
    this.shown = undefined;
    /** @type {Scene | undefined} */
    this.scene = undefined;
    /** @type {DesignTable | undefined} */
    this.table = undefined;
    this.scatter = new Scatter();
    this.scatterInput = new ScatterInput(this.scatter, this.changeView);
  }

  start() {
    document.title = "Design sweep - tosim";
    showQuestion();
    startControls(this.changeView);
    startReproduction();
    this.show(this.history.view);
    // On a return from another page, a browser may put back the controls' earlier values.
    addEventListener("pageshow", () => showControls(this.history.view));
  }

  /**
   * @private
   * @param {View} view
   */
  show(view) {
    /** @param {(keyof View)[]} fields */
    const changed = (...fields) => fields.some((field) => {
      return JSON.stringify(view[field]) !== JSON.stringify(this.shown?.[field]);
    });
    if (!this.table || changed("scope")) {
      showAxisChoices(view.scope);
      this.table = new DesignTable(view.scope, this.choose);
    }
    if (!this.scene || changed(...SCENE_FIELDS)) {
      this.scene = sceneOf(view);
      showHeadline(this.scene, this.choose);
      showLegend(this.scene);
    }
    showControls(view);
    if (changed(...SCENE_FIELDS, "isLogarithmic", "zoom")) this.scatter.show(this.scene, view);
    if (changed(...SCENE_FIELDS, "listed")) this.table.show(this.scene, view.listed);
    if (changed("scope", "up", "filters")) showEffects(this.scene);
    const chosen = chosenPoint(view, this.scene);
    const second = view.second === null ? undefined : pointsIn(view.scope)[view.second];
    this.scatter.ring(chosen, second);
    this.table.mark(chosen);
    this.showDesign(this.scene, chosen, second);
    this.shown = view;
  }

  /**
   * @private
   * @param {Scene} scene
   * @param {Point | undefined} chosen
   * @param {Point | undefined} second
   */
  showDesign(scene, chosen, second) {
    for (const id of ["design", "why", "reproduce"]) byId(id).hidden = !chosen;
    if (!chosen) return;
    const points = second && second !== chosen ? [chosen, second] : [chosen];
    showFacts(points, scene);
    showCompareButton(chosen, second, this.changeView);
    showBreakdowns(points, scene.scope);
    showReproduction(chosen, scene.scope);
  }
}

new SweepReport().start();
